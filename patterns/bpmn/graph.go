package bpmn

import "slices"

// reach returns the starts and all to which next leads from them.
func reach[T comparable](starts []T, next func(T) []T) map[T]bool {
	seen := map[T]bool{}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]] = true
			queue = append(queue, next(queue[0])...)
		}
	}
	return seen
}

// inFlowOrder returns what next leads to from the starts, each before those that follow it except round a loop.
func inFlowOrder[T comparable](starts []T, next func(T) []T) []T {
	var order []T
	seen := map[T]bool{}
	var visit func([]T)
	visit = func(items []T) {
		for _, item := range slices.Backward(items) {
			if !seen[item] {
				seen[item] = true
				visit(next(item))
				order = append(order, item)
			}
		}
	}
	for _, start := range starts {
		before := order
		order = nil
		visit([]T{start})
		slices.Reverse(order)
		order = append(before, order...)
	}
	return order
}
