name: Sequence
roles:
  clerk: starter
activities:
  task1: {by: clerk, next: task2}
  task2: {by: clerk, next: task3}
  task3: {by: clerk, next: task4}
  task4: {by: clerk, next: task5}
  task5: {by: clerk, next: task6}
  task6: {by: clerk, next: task7}
  task7: {by: clerk, next: task8}
  task8: {by: clerk, next: task9}
  task9: {by: clerk, next: task10}
  task10: {by: clerk, next: end}
