package bpmn

import (
	"cmp"
	"fmt"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// maxCopies is the largest fixed number of instances that is written out.
const maxCopies = 20

// activity returns the route into a task, a subprocess or a call, with its messages, loop and boundary events.
func (b *builder) activity(s *scope, e *element) route {
	work := b.boundaries(s, e)
	then := all(b.onward(s, e), work.watch.cancel())
	receives := len(e.senders) > 0 && !e.is("receiveTask")
	if receives && b.asksFirst[e] {
		b.approximate(e, "it sends its message when it is completed, and the document then waits for the answer")
		then = b.wait(work, e, then).route()
	}
	then = all(then, b.send(e))
	loop := e.first("standardLoopCharacteristics", "multiInstanceLoopCharacteristics")
	var inner route
	rest := work.catchers
	switch {
	case loop.is("standardLoopCharacteristics"):
		inner = b.loop(work, e, loop, then)
	case loop != nil && e.settings.activity() == nil:
		inner = b.instances(work, e, loop, then)
	case e.is("receiveTask"):
		var waiting *step
		waiting, rest = b.receive(work, e, then)
		inner = waiting.route()
	default:
		inner = b.once(work, e, then)
		if task := b.byName[inner.Name]; task.origin == e && !task.helper && !b.asksFirst[e] {
			rest = b.interruptTask(task, rest)
		}
	}
	for _, c := range rest {
		b.watch(work, c)
	}
	front := b.front(work, e)
	if front.leadsTo(inner); receives && !b.asksFirst[e] {
		return b.wait(s, e, front.route()).route()
	}
	return front.route()
}

// once returns the route to one run of an activity.
func (b *builder) once(s *scope, e *element, then route) route {
	container := cmp.Or(b.called(e), e)
	calling := s
	for calling != nil && calling.container != container {
		calling = calling.parent
	}
	switch {
	case e.is("receiveTask"):
		return b.wait(s, e, then).route()
	case calling != nil:
		b.approximate(e, "it calls the process that it is in, so it is one task for a person")
	case len(container.having((*element).isNode)) > 0:
		return b.subprocess(s, e, container, then)
	case e.isSubprocess() || container != e:
		b.approximate(e, "the file does not show its inside, so it is one task for a person")
	case e.is("callActivity") && b.find(e.attr("calledElement")) == nil:
		b.approximate(e, "the file does not have the process that it calls, so it is one task for a person")
	case e.is("serviceTask", "scriptTask", "businessRuleTask"):
		b.approximate(e, "a person does it; to have it done by itself, give its activity a service")
	case e.is("sendTask") && len(e.receivers) == 0:
		b.approximate(e, "nothing in the model receives its message, so a person sends it")
	}
	return b.task(s, e, then).route()
}

// task adds a person's work.
func (b *builder) task(s *scope, e *element, then route) *step {
	made := b.helper(s, e)
	made.helper, made.Auto, made.Lock = false, false, s.lock
	made.By, made.Instructions = b.roleFor(s, e), describe(e)
	if called := b.find(e.attr("calledElement")); e.name() == "" && called.name() != "" {
		made.Title = called.name()
	}
	made.leadsTo(then)
	if own := e.settings.activity(); own != nil {
		b.restore(made, own)
	}
	for _, v := range b.writes[e] {
		if s.repeated {
			b.leaveOut(e, "its instances do not fill in %s, since each would overwrite the others", v.Name)
		} else {
			made.Edit = append(made.Edit, v.Name)
		}
	}
	return made
}

// loop repeats an activity for as long as a condition holds, or a person says so.
func (b *builder) loop(s *scope, e, loop *element, then route) route {
	again := b.helper(s, e)
	var asking route
	if test := b.test(s, e, []*element{loop.first("loopCondition")}); test != nil {
		asking = b.branch(test, model.First, []route{again.route()}, then, "")
	} else {
		b.approximate(e, "a person says whether to do it again, since its loop has no condition that can be translated")
		question := b.question(s, e, title(e)+": again?", []model.Outcome{{Name: "done", Route: then}, {Name: "again", Route: again.route()}})
		if condition := oneLine(loop.first("loopCondition").content(), maxTitle); condition != "" {
			question.Instructions = "again: " + condition
		}
		asking = question.route()
	}
	if most := loop.attr("loopMaximum"); most != "" && most != "0" {
		b.leaveOut(e, "its turns are not counted, so it may be done more than %s times", oneLine(most, maxName))
	}
	if again.leadsTo(b.once(s, e, asking)); loop.flag("testBefore", false) {
		return asking
	}
	return again.route()
}

// instances runs an activity a number of times, for each item of a list, or for each of several people.
func (b *builder) instances(s *scope, e, loop *element, then route) route {
	each, inTurn := b.within(s), loop.flag("isSequential", false)
	each.repeated = true
	gather := b.helper(s, e)
	gather.Title, gather.Join = oneLine("End of "+title(e), maxTitle), model.JoinAll
	gather.leadsTo(then)
	if condition := loop.first("completionCondition").content(); counted(condition) > 0 && !inTurn {
		gather.Join = counted(condition)
		gather.leadsTo(all(then, each.cancel()))
		gather.Else = new(then)
	} else if condition != "" {
		b.leaveOut(e, "its completion condition (%s) is not translated, so every instance is waited for", oneLine(condition, maxTitle))
	}
	if count := counted(loop.first("loopCardinality").content()); count > 0 && count <= maxCopies {
		return b.copies(each, e, count, inTurn, gather.route())
	}
	if inTurn {
		each.lock = cmp.Or(slug(title(e)), "turn")
		b.approximate(e, "its instances take turns, which the owner's LWE gives in any order")
	}
	front := b.helper(s, e)
	gather.front = front
	return front.leadsTo(b.fanOut(each, e, loop, b.once(each, e, gather.route()), front))
}

// copies writes out a fixed number of instances, side by side or one after another.
func (b *builder) copies(each *scope, e *element, count int, inTurn bool, then route) route {
	routes := make([]route, count)
	for i := count - 1; i >= 0; i-- {
		routes[i] = b.once(each, e, then)
		if task := b.byName[routes[i].Name]; !task.helper && count > 1 {
			task.Title = fmt.Sprintf("%s (%d of %d)", task.Title, i+1, count)
		}
		if inTurn {
			then = routes[i]
		}
	}
	if inTurn {
		return then
	}
	return all(routes...)
}

func (b *builder) fanOut(each *scope, e, loop *element, one route, front *step) route {
	own := firstOf(loop.extensions("loopCharacteristics"))
	collection := strings.Trim(cmp.Or(loop.vendorAttr("collection"), own.attr("inputCollection"),
		b.dataName(b.find(loop.first("loopDataInputRef").content()))), "=$#{} ")
	for _, association := range e.all("dataInputAssociation") {
		name := b.dataName(b.find(association.first("sourceRef").content()))
		if v := b.byKey[keyOf(name)]; v != nil && v.Type == model.List && b.byKey[keyOf(collection)] == nil {
			collection = name
		}
	}
	item := cmp.Or(loop.vendorAttr("elementVariable"), own.attr("inputElement"), loop.first("inputDataItem").name())
	if task := b.byName[one.Name]; !task.helper && item != "" && strings.Trim(assignee(e), "=$#{} ") == item {
		task.By, task.Each = b.several(cmp.Or(collection, item)), model.EachPerson
		b.approximate(e, "its people, the role %s, are named when the thread starts", task.By)
		return one
	}
	list := b.listOf(collection, title(e))
	if collection == "" {
		b.approximate(e, "the model does not say what its instances are for, so there is one for each entry of the field %s", list.Name)
	}
	front.Title, front.needs = oneLine("List the items for "+title(e), maxTitle), []*variable{list}
	fan := b.helper(each, e)
	fan.pinned, fan.Each = true, list.Name
	return fan.leadsTo(one)
}
