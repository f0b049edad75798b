package bpmn

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func lanes(members ...string) string {
	xml := "<laneSet>"
	for _, lane := range members {
		name, nodes, _ := strings.Cut(lane, ": ")
		xml += `<lane name="` + name + `"><flowNodeRef>` + strings.ReplaceAll(nodes, " ", "</flowNodeRef><flowNodeRef>") + "</flowNodeRef></lane>"
	}
	return xml + "</laneSet>"
}

func TestAPlainModelBecomesThePathThatAPersonWouldWrite(t *testing.T) {
	begin(t, modelOf(lanes("Clerk: write", "Head of office: check xor1"),
		`<exclusiveGateway id="xor1" name="Is it right?"/>`, `<endEvent id="done" name="Accepted"/>`,
		"start > write > check > xor1", "xor1 > done as yes", "xor1 > write as no",
	)).written(`
roles:
  clerk: starter
  head_of_office: {}

activities:
  write:
    by: clerk
    title: write
    next: check

  check:
    by: head_of_office
    title: check
    instructions: Is it right?
    outcomes:
      yes: {end: Accepted}
      no: write
`).noted("a person decides").do("write").do("check", "no").do("write").do("check", "yes").finished("Accepted")
}

func TestNobodyDecidesAGatewayInAnotherLane(t *testing.T) {
	begin(t, modelOf(lanes("Clerk: ask", "Boss: xor1"), "start > ask > xor1", "xor1 > end1 as yes", "xor1 > ask as no")).
		written("xor1:\n    by: boss").do("ask").do("xor1", "yes").finished("")
}

func TestLanesWithoutMembersAreReadFromTheDrawing(t *testing.T) {
	shape := func(id string, y, height int) string {
		return fmt.Sprintf(`<di:BPMNShape bpmnElement=%q><di:Bounds x="0" y="%d" width="90" height="%d"/></di:BPMNShape>`, id, y, height)
	}
	begin(t, definitions(process("p", `<laneSet><lane id="top" name="Ann"/><lane id="low" name="Bob"/></laneSet>`, "a > b"),
		shape("top", 0, 100), shape("low", 100, 100), shape("a", 110, 50), shape("b", 10, 50))).
		written("a:\n    by: bob", "b:\n    by: ann")
}

func TestImplicitStartsSplitsMergesAndEnds(t *testing.T) {
	begin(t, modelOf("start", "a > end1")).open("a")
	begin(t, modelOf("a > b > d", "a > c > d", "e")).open("a", "e").do("a").open("b", "c", "e").
		do("b").do("c").open("d", "d", "e").do("d").do("d").do("e").finished("")
}

func TestAParallelJoinDoesNotGoOnWithoutABranchThatTurnedAway(t *testing.T) {
	model := modelOf(`<endEvent id="no" name="Refused"/>`, "start > and1 > legal > xor1", "and1 > budget > and2 > sign",
		"xor1 > and2 as fine", "xor1 > no as refuse")
	begin(t, model).do("legal", "fine").open("budget").do("budget").open("sign")
	begin(t, model).noted("the others end here").do("budget").do("legal", "refuse").finished("Refused")
}

func TestAParallelJoinAfterAChoiceIsMended(t *testing.T) {
	begin(t, modelOf("start > a > xor1 > b > and1 > d", "xor1 > c > and1")).noted("would wait for ever").do("a", "b").do("b").open("d")
}

func TestAnInclusiveSplitWithoutConditions(t *testing.T) {
	begin(t, modelOf("a > or1 > b > or2 > e", "or1 > c > or2", "or1 > d > or2")).
		do("a", "b + d").open("b", "d").do("b").open("d").do("d").open("e")
	begin(t, modelOf("a > or1 > b > or2 > f", "or1 > c > or2", "or1 > d > or2", "or1 > e > or2")).
		do("a", "c=yes", "e=yes").open("c", "e").do("c").do("e").open("f")
}

func TestAComplexGatewayThatCounts(t *testing.T) {
	begin(t, modelOf(`<complexGateway id="two"><activationCondition>2</activationCondition></complexGateway>`,
		"a > b > two > e", "a > c > two", "a > d > two")).do("a").do("b").open("c", "d").do("d").open("c", "e")
}

func TestConditionsAreTranslated(t *testing.T) {
	for condition, guard := range map[string]string{
		"${amount > 5000 && !urgent}":                      "amount > 5000 and not urgent",
		"#{order.total ge 10 or kind eq 'rush'}":           `order_total >= 10 or kind == "rush"`,
		"${approved == false}":                             "not approved",
		"${!(a || b) && not empty note}":                   "not (a or b) and not empty(note)",
		`${execution.getVariable("state").equals("open")}`: `state == "open"`,
		"${(net + tax) * 2 - (a - 1) != -3.5}":             "(net + tax) * 2 - (a - 1) ~= -3.5",
		"= Days Off in [1..5)":                             "days_off >= 1 and days_off < 5",
		`=colour in ("red", "blue")`:                       `colour == "red" or colour == "blue"`,
		"=age between 18 and 65":                           "age >= 18 and age <= 65",
		`= due < date("2026-03-31") and owner != null`:     `due < "2026-03-31" and owner ~= nil`,
		`= some r in risks satisfies r = "red"`:            `contains(risks, "red")`,
		`= every r in risks satisfies r = "low"`:           `count(risks, "low") == count(risks)`,
		`=contains(note, "urgent") or count(lines) > 3`:    `contains(note, "urgent") or count(lines) > 3`,
		"not(bpmn:getDataObject('paid'))":                  "not paid",
		"$total div 2 > 7 and $paid = true()":              "total / 2 > 7 and paid",
		"return 金額 >= 100;":                                "金額 >= 100",
		"${end > 1 && files}":                              "field_end > 1 and files_2",
	} {
		begin(t, modelOf("a > xor1 > b if "+condition, "xor1 > c by default")).written(guard)
	}
}

func TestOtherConditionsBecomeAPersonsDecision(t *testing.T) {
	for _, condition := range []string{
		"Approved", "the customer is known", "Status = Open", "amount > 5.000", "amount > 1,000", "> 500", "${credit.check(customer)}",
		"${a > 1 && a == 'x'}", "=today() > due", "${name > 'M'}", "${1 == 1}", "${" + strings.Repeat("(", 500) + "a" + strings.Repeat(")", 500) + "}",
	} {
		begin(t, modelOf("a > xor1 > b if "+condition, "xor1 > c by default")).
			noted("cannot all be translated").written("b: "+condition[:min(len(condition), 100)]).do("a", "c").open("c")
	}
}

func TestAFigureIsFilledInOnceAndAVerdictByEachWhoGivesIt(t *testing.T) {
	p := begin(t, modelOf("ask > xor1 > boss if ${amount > 100}", "xor1 > end1 if ${amount <= 100}",
		"boss > xor2 > xor3 if ${ok}", "xor2 > end1 if ${!ok}", "xor3 > board if ${amount > 900}", "xor3 > pay by default",
		"board > xor4 > pay if ${ok}", "xor4 > end1 by default"))
	p.do("ask", "amount=1000")
	if err := p.Do("boss", nil); err == nil {
		t.Error("the boss gave no verdict, and the document went on")
	}
	p.do("boss", "ok=yes").open("board").do("board", "ok=no").finished("")
	if strings.Count(p.yaml, "edit: [amount") != 1 || strings.Contains(p.yaml, "fail") {
		t.Error(p.yaml)
	}
}

func TestConditionsThatLeaveAGapFailTheThread(t *testing.T) {
	p := begin(t, modelOf("a > xor1 > b if ${n > 5}", "xor1 > c if ${n < 5}")).do("a", "n=5")
	if failures := p.Thread().Failures(); len(failures) != 1 || failures[0].Name != "no condition holds" {
		t.Error(failures)
	}
}

func TestFormsAndDataObjectsBecomeFields(t *testing.T) {
	begin(t, definitions(`<itemDefinition id="int" structureRef="xsd:int"/>`, process("p",
		`<startEvent id="start" name="Apply"><extensionElements><camunda:formData>
			<camunda:formField id="kind" label="Kind of leave" type="enum"><camunda:value id="sick"/><camunda:value id="holiday"/></camunda:formField>
		</camunda:formData></extensionElements></startEvent>`,
		`<dataObject id="days" name="days" itemSubjectRef="int"/><dataObject id="note" name="Doctor's note"/>`,
		`<task id="a" name="a"><dataOutputAssociation><targetRef>days</targetRef></dataOutputAssociation></task>`,
		"start > a > b > xor1 > c if ${kind == 'holiday' && days > 3}", "xor1 > end1 by default"))).
		written("of: [sick, holiday], label: Kind of leave", "doctor_s_note: {type: file").
		do("apply", "kind=holiday").do("a", "days=4").do("b").open("c")
}

func TestTheFormsAndAssigneesOfCamunda8(t *testing.T) {
	task := func(id, extension string) string {
		return `<userTask id="` + id + `" name="` + id + `"><extensionElements>` + extension + `</extensionElements></userTask>`
	}
	begin(t, modelOf(`<extensionElements><zeebe:userTaskForm id="f">{"components": [{"type": "text", "text": "# Invoice"},
		{"type": "textfield", "key": "supplier", "label": "Who sent it", "validate": {"required": true}},
		{"type": "group", "components": [{"type": "number", "key": "amount"}, {"type": "datetime", "subtype": "date", "key": "dated"}]},
		{"type": "select", "key": "kind", "values": [{"label": "Goods", "value": "goods"}, {"label": "Work", "value": "work"}]},
		{"type": "dynamiclist", "path": "lines", "components": [{"type": "number", "key": "price"}]}]}</zeebe:userTaskForm>
		<zeebe:userTaskForm id="torn">{"components": [</zeebe:userTaskForm></extensionElements>`,
		task("a", `<zeebe:formDefinition formKey="camunda-forms:bpmn:f"/>`),
		task("c", `<zeebe:formDefinition formId="approval"/><zeebe:assignmentDefinition assignee="dana@example.org"/>`),
		task("d", `<zeebe:formDefinition formKey="camunda-forms:bpmn:torn"/>`),
		"a > b > xor1 > c if ${amount > 1000 && supplier != 'ACME'}", "xor1 > d by default")).
		written("label: Who sent it", "of: [goods, work]", "dated: date", "dana: dana@example.org").
		noted(`form's "lines" has no field`).noted("its form is not in this file").noted("its form cannot be read").
		do("a", "supplier=Zeiss", "amount=9000", "kind=goods").do("b").open("c")
}

func TestADrawingIsRefusedAsOne(t *testing.T) {
	if _, err := readDocument(`<mxfile><diagram/></mxfile>`); err == nil || !strings.Contains(err.Error(), "drawing from draw.io") {
		t.Error(err)
	}
}

func TestBranchesThatWouldOverwriteEachOtherAreLeftToPeople(t *testing.T) {
	begin(t, modelOf("a > b > xor1 > d if ${ok}", "xor1 > end1 by default", "a > c > xor2 > e if ${ok}", "xor2 > end1 by default")).
		noted("a person decides").do("a").do("b", "d").do("c", "end1").open("d")
}

func TestTimers(t *testing.T) {
	for written, want := range map[string]timer{
		"PT90M": {span: "90m"}, "P1DT12H": {span: "36h"}, "P2W": {span: "2w"}, "PT0.5H": {span: "30m"}, "P1Y6M": {span: "18mo"},
		"P2Y": {span: "2y"}, "P1M2D": {span: "32d", rounded: true}, `=duration("P3D")`: {span: "3d"}, "3 days": {span: "3d"},
		"R3/PT10H": {span: "10h", repeats: 3}, "R/P1D": {span: "1d", repeats: endless}, "2027-01-31T12:00:00Z": {date: "2027-01-31"},
		"${delay}": {}, "0 0 9 * * ?": {}, "P": {}, "P999Y": {},
	} {
		d, err := readDocument(modelOf(event("intermediateCatchEvent", "e", "", timerAfter(written))))
		if err != nil {
			t.Fatal(err)
		}
		if got := timerOf(d.nodes[0]); got != want {
			t.Errorf("%s is %+v, and not %+v", written, got, want)
		}
	}
}

func TestTheFirstOfSeveralEventsDecides(t *testing.T) {
	model := modelOf(event("intermediateCatchEvent", "paid", "", "<messageEventDefinition/>"),
		event("intermediateCatchEvent", "late", "", timerAfter("P2D")), "bill > race1 > paid > ship", "race1 > late > remind > race1")
	begin(t, model).noted("a person raises the signal paid").do("bill").after(47).open().after(1).open("remind").
		do("remind").raise("paid").open("ship")
}

func TestAWaitUntilADate(t *testing.T) {
	begin(t, modelOf(event("intermediateCatchEvent", "spring", "", timerAfter("2026-03-04T00:00:00Z")), "a > spring > b")).
		do("a").after(24).open().after(24).open("b")
}

func TestBoundaryEventsOfATask(t *testing.T) {
	model := modelOf(
		event("boundaryEvent", "late", `attachedToRef="work"`, timerAfter("P3D")),
		event("boundaryEvent", "daily", `attachedToRef="work" cancelActivity="false"`, timerAfter("R/PT30H")),
		event("boundaryEvent", "dropped", `attachedToRef="work"`, "<messageEventDefinition/>"),
		event("boundaryEvent", "broken", `attachedToRef="work"`, "<errorEventDefinition/>"),
		"ask > work > thank", "late > escalate", "daily > nudge", "dropped > ask", "broken > mend")
	begin(t, model).do("ask").after(30).open("work", "nudge").after(30).open("work", "nudge", "nudge").do("nudge").do("nudge").
		after(12).open("escalate").after(99).do("escalate").finished("")
	begin(t, model).do("ask").do("work", "broken").after(99).open("mend")
	// The message is not heard again on the next turn, whose timers start afresh.
	begin(t, model).do("ask").after(20).raise("dropped").open("ask").do("ask").after(20).open("work").
		do("work", "done").after(99).do("thank").finished("")
}

func TestACycleStopsAfterItsTurns(t *testing.T) {
	begin(t, modelOf(event("boundaryEvent", "twice", `attachedToRef="work" cancelActivity="false"`, timerAfter("R2/PT1H")),
		"work > end1", "twice > nudge")).after(1).after(1).after(1).open("work", "nudge", "nudge")
}

func TestASubprocessEndsWhenAllItsBranchesHaveAndCanBeInterrupted(t *testing.T) {
	model := modelOf(
		sub("inner", event("endEvent", "bad", "", "<errorEventDefinition/>"), event("intermediateThrowEvent", "slow", "", "<escalationEventDefinition/>"),
			"start2 > and1 > left > end2", "and1 > right > xor1 > end3 as fine", "xor1 > bad", "xor1 > slow > end3"),
		event("boundaryEvent", "failed", `attachedToRef="inner"`, "<errorEventDefinition/>"),
		event("boundaryEvent", "warned", `attachedToRef="inner" cancelActivity="false"`, "<escalationEventDefinition/>"),
		event("boundaryEvent", "late", `attachedToRef="inner"`, timerAfter("P1D")),
		"first > inner > last", "failed > mend", "late > chase", "warned > inform")
	begin(t, model).do("first").do("left").open("right").do("right", "fine").after(48).do("last").finished("")
	begin(t, model).do("first").do("right", "bad").after(48).do("mend").finished("")
	begin(t, model).do("first").do("left").do("right", "bad").open("mend").do("mend").finished("")
	begin(t, model).do("first").do("left").after(24).open("chase").do("chase").finished("")
	begin(t, model).do("first").do("right", "slow").open("left", "inform").do("left").open("inform", "last")
}

func TestTerminateEndsOnlyItsOwnLevel(t *testing.T) {
	stop := func(id string) string { return event("endEvent", id, "", "<terminateEventDefinition/>") }
	begin(t, modelOf(sub("inner", stop("enough"), "a > enough", "b"), stop("Over"), "start > inner > c > Over", "start > d")).
		open("a", "b", "d").do("a").open("c", "d").do("c").finished("Over")
}

func TestAProcessIsWrittenOutForEachCall(t *testing.T) {
	begin(t, definitions(
		process("main", lanes("Ann: one", "Bob: two"), `<callActivity id="one" calledElement="tns:review"/><callActivity id="two" calledElement="review"/>`, "one > two"),
		process("review", `<callActivity id="deeper" name="Deeper" calledElement="review"/>`, "read > deeper"))).
		noted("calls the process that it is in").written("read:\n    by: ann", "read_2:\n    by: bob").
		do("read").do("deeper").do("read_2").do("deeper_2").finished("")
}

func TestEventSubprocesses(t *testing.T) {
	handler := func(id, attrs string) string {
		return `<subProcess id="on` + id + `" triggeredByEvent="true">` +
			drawn(event("startEvent", id, attrs, "<messageEventDefinition/>"), id+" > handle_"+id) + "</subProcess>"
	}
	model := modelOf(sub("inner", handler("query", `isInterrupting="false"`), handler("recall", ""), "start > a > b"), "inner > last")
	begin(t, model).raise("query").raise("query").do("a").do("b").open("handle_query", "handle_query").
		do("handle_query").do("handle_query").do("last").finished("")
	begin(t, model).raise("query").do("a").raise("recall").open("handle_recall").do("handle_recall").do("last").finished("")
}

func TestLoops(t *testing.T) {
	loop := func(inside string) string {
		return modelOf(`<task id="try" name="try"><standardLoopCharacteristics`+inside+`</task>`, "a > try > b")
	}
	begin(t, loop("/>")).do("a").do("try", "again").do("try", "done").open("b")
	tested := ` testBefore="true"><loopCondition>${!good}</loopCondition></standardLoopCharacteristics>`
	begin(t, loop(tested)).do("a", "good=yes").open("b")
	begin(t, loop(tested)).do("a", "good=no").do("try", "good=no").do("try", "good=yes").open("b")
}

func TestInstances(t *testing.T) {
	instances := func(attrs, inside string) string {
		return modelOf(`<userTask id="sign" name="sign" camunda:assignee="${signer}"><multiInstanceLoopCharacteristics `+attrs+">"+inside+
			"</multiInstanceLoopCharacteristics></userTask>", "a > sign > b")
	}
	three := "<loopCardinality>3</loopCardinality>"
	begin(t, instances(`camunda:collection="${pages}"`, "")).do("a", "pages=x;y").open("sign", "sign").do("sign").open("sign").do("sign").open("b")
	begin(t, instances(`isSequential="true"`, three)).do("a").open("sign_1_of_3").do("sign_1_of_3").do("sign_2_of_3").do("sign_3_of_3").open("b")
	begin(t, instances(`isSequential="true"`, "")).do("a", "items_for_sign=x;y").open("sign").do("sign").open("sign").do("sign").open("b")
	begin(t, instances("", three+"<completionCondition>${nrOfCompletedInstances >= 2}</completionCondition>")).
		do("a").do("sign_3_of_3").do("sign_1_of_3").open("b").do("b").finished("")
	begin(t, instances(`camunda:collection="signers" camunda:elementVariable="signer"`, "")).
		written("signers: {many: true}", "each: true").do("a").do("sign").open("b")
}

func TestInstancesOfASubprocessWithBranchesOfItsOwn(t *testing.T) {
	begin(t, modelOf(sub("inner", `<multiInstanceLoopCharacteristics camunda:collection="parts"/>`, "and1 > cut > and2 > pack", "and1 > paint > and2"),
		"a > inner > b")).do("a", "parts=x;y").open("cut", "cut", "paint", "paint").do("cut").do("cut").do("paint").open("pack", "paint").
		do("pack").open("paint").do("paint").do("pack").open("b").do("b").finished("")
}

func TestASubprocessEndsOnceThoughItsBranchesMeetWithoutAJoin(t *testing.T) {
	begin(t, modelOf(sub("inner", "a > b > d", "a > c > d"), "inner > last")).
		do("a").do("b").do("d").open("c").do("c").do("d").open("last").do("last").finished("")
}

func TestPoolsExchangeMessages(t *testing.T) {
	begin(t, definitions(`<collaboration><participant name="Buyer" processRef="buyer"/><participant name="Shop" processRef="shop"/>
		<participant id="bank" name="Bank"/><messageFlow sourceRef="order" targetRef="start2"/><messageFlow sourceRef="pack" targetRef="order"/>
		<messageFlow name="Money" sourceRef="unpack" targetRef="bank"/></collaboration>`,
		process("shop", "start2 > pack"), process("buyer", `<task id="order" name="order"/>`, "start1 > order > unpack"))).
		written("buyer: starter", "shop: {}").noted(`pool "Bank"`).noted(`message flow "Money"`).
		open("order").do("order").open("pack").do("pack").open("unpack").do("unpack").finished("")
}

func TestLinksAndCompensation(t *testing.T) {
	link := `<linkEventDefinition name="A"/>`
	begin(t, modelOf(event("intermediateThrowEvent", "there", "", link), event("intermediateCatchEvent", "here", "", link),
		event("boundaryEvent", "undo", `attachedToRef="book"`, "<compensateEventDefinition/>"),
		`<task id="refund" name="refund" isForCompensation="true"/><association sourceRef="undo" targetRef="refund"/>`,
		event("intermediateThrowEvent", "back", "", "<compensateEventDefinition/>"),
		"book > there", "here > fail > back > tell")).open("book").do("book").do("fail").open("refund").do("refund").open("tell")
}

func TestNamesOfAnyKindStayText(t *testing.T) {
	titles := []string{"審査", "審査", "Überprüfung", "تأكيد الطلب", "हिन्दी", "end", "null", "42", "🙂", "a: b # c", `"{x}" \ 'y'`, "- [ ] &*!|>%@`", "~", strings.Repeat("long ", 99)}
	var lines []string
	for i, title := range titles {
		lines = append(lines, lanes(escaped(title)+fmt.Sprint(": t", i)), fmt.Sprintf("t%d > xor%[1]d > t%d as %s", i, i+1, escaped(title)), fmt.Sprintf("xor%d > end1 as %s", i, escaped(title)),
			fmt.Sprintf(`<task id="t%d" name="%s"><documentation>%[2]s&#10;  %[2]s</documentation></task>`, i, escaped(title)))
	}
	p := begin(t, modelOf(append(lines, `<task id="t14"/>`)...))
	for _, title := range titles {
		task := p.ready()[0]
		if task.Title != oneLine(title, maxTitle) || task.Outcomes[0] != oneLine(title, maxOutcome) || !strings.HasPrefix(task.Instructions, strings.TrimSpace(title)+"\n") {
			t.Errorf("%q became %+v", title, task)
		}
		p.do(task.Activity, task.Outcomes[0])
	}
	p.open("task_4")
}

func TestNothingIsDroppedSilently(t *testing.T) {
	begin(t, modelOf(`<textAnnotation id="aside"><text>Ask Ann</text></textAnnotation><dataStoreReference id="store" name="Ledger"/>`,
		`<scriptTask id="a" name="a" camunda:asyncBefore="true"/>`, "start > a", "stray")).
		noted("Ask Ann").noted("Ledger").noted("asyncBefore").noted(`task "stray": no way`).noted(`script task "a": a person does it`)
}

func TestFlowsAsCarelessToolsWriteThem(t *testing.T) {
	begin(t, modelOf(`<task id="a" name="a&nbsp;"><outgoing>f</outgoing></task><task id="b" name="b"><incoming>f</incoming></task>`,
		`<sequenceFlow id="f"/><dataObject id="d"/><sequenceFlow id="g" sourceRef="b" targetRef="d"/>`)).
		noted(`sequence flow "g"`).open("a").do("a").do("b").finished("")
}

func TestRefusalsNameTheCause(t *testing.T) {
	many := make([]string, maxNodes+1)
	for i := range many {
		many[i] = fmt.Sprintf(`<task id="t%d"/>`, i)
	}
	var calls []string
	for i := range 30 {
		call := fmt.Sprintf(`<callActivity id="a%d" calledElement="p%d"/><callActivity id="b%[1]d" calledElement="p%[2]d"/>`, i, i+1)
		calls = append(calls, process(fmt.Sprint("p", i), call))
	}
	for want, model := range map[string]string{
		"it is not XML":                     "name: A path",
		"XML syntax error on line 3":        "<?xml version='1.1'?>\n<definitions>\n<process></definitions>",
		"invalid character entity &a;":      `<!DOCTYPE d [<!ENTITY a "b">]><definitions name="&a;"/>`,
		"its root is <Package>":             `<Package xmlns="http://www.wfmc.org/2009/XPDL2.2"/>`,
		"more than 100 inside one another":  strings.Repeat("<a>", 200),
		`choreography "Dance" has no`:       definitions(`<choreography name="Dance"/>`),
		`task "b" ("a") has the same id`:    modelOf(`<task id="a"/><task id="a" name="b"/>`),
		`boundary event "e" is attached to`: modelOf("a", event("boundaryEvent", "e", "", "")),
		`it leads to "gone"`:                modelOf(`<task id="a"/><sequenceFlow sourceRef="a" targetRef="gone"/>`),
		`out of its pool or subprocess`:     modelOf(sub("s", "a"), "a > b"),
		`throw event "e" is a link that no`: modelOf(event("intermediateThrowEvent", "e", "", "<linkEventDefinition/>"), "a > e"),
		`process "p" has no task`:           modelOf("start > end1"),
		`task "b" would become a path with`: modelOf("start > a > b > c > b"),
		`task "t999" takes the path beyond`: modelOf(many[:1000]...),
		`task "t2000" is beyond the 2000`:   modelOf(many...),
		"makes the path too large":          definitions(slices.Concat(calls, []string{process("p30", "x")})...),
	} {
		if _, _, err := Import(model, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, and got %v", want, err)
		}
	}
}
