//go:build unix

package lwe_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.org/lwe/internal/device"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
	"example.org/lwe/patterns"
)

// usingPath has a clerk send a document to someone whose activity has these keys and runs the script.
func usingPath(o *office.Office, keys, script string, files ...string) *lwe.Path {
	return o.Path(`
name: Pricing
roles: {clerk: starter, pricer: {}}
fields: {result: text}
activities:
  enter: {by: clerk, edit: [], next: price}
  price: {by: pricer, service: price, hide: [files/secret.txt], edit: [result, files/*.pdf], next: file, `+keys+`}
  file: {by: clerk, next: end}`,
		append(files, "services/price.lua", script, "files/-a; b.xlsx", "cells", "files/run.exe", "MZ", "files/secret.txt", "hush")...)
}

func sendsFor(o *office.Office, ann *office.Person, path *lwe.Path, pricer *computer) string {
	thread := ann.New(path, office.Roles{"pricer": {pricer.Person}})
	ann.Done("enter", "", nil)
	o.Settle()
	return thread
}

const fetchRate = `doc.result = tostring(json.decode(assert(http.get("https://rates.example.com/")).body).USD)`

func TestAScriptGetsNoFileToolOrHostBeyondItsGrant(t *testing.T) {
	o, network := office.New(t), internet(t)
	ann, bob := o.Person("ann"), atComputer(o, o.Person("bob"), network)
	ran := filepath.Join(t.TempDir(), "ran")
	for _, tool := range []lwe.Tool{
		{Name: "spreadsheet"}, {Name: "editor"}, {Name: "pdf"}, {Endings: []string{"txt", "xlsx"}, To: "pdf"}, {Endings: []string{"xlsx"}, To: "csv"},
	} {
		bob.hasProgram(tool, "touch "+ran)
	}
	attempts := [][2]string{
		{`files.read("secret.txt")`, "no such file"},
		{`tools.open("secret.txt")`, "not a file of this task"},
		{`tools.open("../../lwe.db")`, "not a file of this task"},
		{`tools.convert("secret.txt", "pdf")`, "not a file of this task"},
		{`tools.open("run.exe", "spreadsheet")`, "not set up for .exe"},
		{`tools.has("editor")`, `does not declare "editor"`},
		{`tools.has("pdf")`, "not allowed to open"},
		{`tools.convert("-a; b.xlsx", "csv")`, `does not declare "csv"`},
		{`tools.convert("-a; b.xlsx", "pdf", {file = "secret"})`, "cannot be named file"},
		{`http.get("https://other.example.com/")`, "not allowed to send"},
		{`http.get("https://rates.example.com:8443/")`, "does not declare"},
		{`http.get("https://wiki.example.com/")`, "private address"},
		{`http.get("http://rates.example.com/")`, "only encrypted"},
		{`http.get("https://rates.example.com/?redirect=https://other.example.com/")`, "not allowed to send"},
		{`http.get("https://rates.example.com/?redirect=https://wiki.example.com/")`, "private address"},
		{`sql.query("payroll", "SELECT 1")`, `does not declare "payroll"`},
		{`sql.exec("stock", "DELETE FROM articles")`, "may only read stock"},
		{`sql.query("stock", "COMMIT")`, "leave out COMMIT"},
		{`http.get("127.0.0.1:8080/rates")`, "does not begin with https://"},
		{`json.decode('"M\252ller"')`, "not in UTF-8"},
		{`letters.send("pricer", "Hello", "")`, `does not declare "pricer"`},
		{`letters.send("clerk", "Hello\r\nBcc: eve@example.org", "")`, "one line"},
	}
	script := "local lines = {}\n"
	for _, attempt := range attempts {
		script += "table.insert(lines, select(2, pcall(function() return select(2, " + attempt[0] + ") end)) or 'it worked')\n"
	}
	sendsFor(o, ann, usingPath(o, `uses: {tools: [spreadsheet, pdf], converters: [pdf], databases: [stock], letters: [clerk],
    hosts: [rates.example.com, other.example.com, wiki.example.com]}`, script+`doc.result = table.concat(lines, "|")`), bob)
	o.Must(bob.Engine.Deny(bob.Task("price").ID, "tool:pdf", "host:other.example.com"))
	bob.allows()
	for i, said := range strings.Split(bob.Start("price").Fields.Get("result").String(), "|") {
		if !strings.Contains(said, attempts[i][1]) {
			t.Errorf("%s: got %q, want %q", attempts[i][0], said, attempts[i][1])
		}
	}
	same(t, fmt.Sprint(network.Dialled()), "[203.0.113.7:443 203.0.113.7:443]")
	_, err := os.Stat(ran)
	same(t, errors.Is(err, os.ErrNotExist), true)
}

func TestAServiceOpensAWorkbookOrAdaptsItOrSaysWhatToGet(t *testing.T) {
	o, network := office.New(t), internet(t)
	ann := o.Person("ann")
	path := usingPath(o, "uses: {tools: [spreadsheet], converters: [pdf]}", `
		local opened, advice = tools.open("-a; b.xlsx")
		if opened then return end
		local pdf = tools.convert("-a; b.xlsx", "pdf")
		if pdf then files.write("copy.pdf", pdf) else person.say(advice) end`)
	gets := func(name string, tool lwe.Tool, script string) *computer {
		c := atComputer(o, o.Person(name), network)
		if script != "" {
			c.hasProgram(tool, script)
		}
		sendsFor(o, ann, path, c)
		c.allows()
		return c
	}
	saved := filepath.Join(t.TempDir(), "saved")
	o.Must(syscall.Mkfifo(saved, 0o600))
	bob := gets("bob", lwe.Tool{Name: "spreadsheet"}, `printf '%s %s' "$#" "$1" > `+saved)
	folder := bob.Start("price").Folder
	same(t, readFile(t, saved), "1 "+filepath.Join(folder, "-a; b.xlsx"))

	cy := gets("cy", lwe.Tool{Endings: []string{"xlsx"}, To: "pdf"}, `tr a-z A-Z < "$1"`)
	same(t, cy.Reads("price", "copy.pdf"), "CELLS")

	dee := gets("dee", lwe.Tool{}, "")
	services := dee.Start("price").Services
	textHas(t, fmt.Sprint(services.Messages), "install LibreOffice Calc")
	same(t, services.Contract["performer"], "document")
}

func TestPermissionIsAskedOnceForAPathAndItsPublisherAndCanBeRevoked(t *testing.T) {
	o, network := office.New(t), internet(t)
	ann, eve, bob := o.Person("ann"), o.Person("eve"), atComputer(o, o.Person("bob"), network)
	const keys = "auto: true, uses: {hosts: [rates.example.com]}"
	published := func(keys, script string) *lwe.Path {
		path, err := ann.Engine.Publish(usingPath(o, keys, script))
		o.Must(err)
		o.Must(ann.Engine.Share(path.ID, bob.Address))
		o.Settle()
		err = bob.Engine.AcceptPath(path.ID)
		o.Must(err)
		return path
	}
	asksFor := func(want string) {
		t.Helper()
		same(t, fmt.Sprint(bob.page("price").Services.Grant.Unanswered()), want)
		_, err := bob.Engine.Start(t.Context(), bob.Task("price").ID)
		same(t, errors.Is(err, lwe.ErrPermission), true)
		textHas(t, bob.Task("price").Note, "asks for your permission")
		bob.allows()
		o.Settle()
		bob.Sees()
	}
	first := sendsFor(o, ann, published(keys, fetchRate), bob)
	same(t, len(network.Dialled()), 0)
	asksFor("[host:rates.example.com]")
	same(t, ann.Status(first).Fields.Get("result").String(), "1.1")

	second := published(keys, fetchRate+" -- the next version")
	sendsFor(o, ann, second, bob)
	bob.Sees()
	sendsFor(o, ann, published("auto: true, uses: {hosts: [rates.example.com], private_hosts: [wiki.example.com]}", fetchRate), bob)
	asksFor("[private:wiki.example.com]")
	sendsFor(o, eve, usingPath(o, keys, fetchRate+" -- of the same name"), bob)
	asksFor("[host:rates.example.com]")

	grants, err := bob.Engine.Grants()
	o.Must(err)
	same(t, len(grants), 2)
	for _, grant := range grants {
		o.Must(bob.Engine.Revoke(grant.ID))
	}
	sendsFor(o, ann, second, bob)
	asksFor("[host:rates.example.com]")
}

func TestAnAmendedServiceDoesNotInheritPermission(t *testing.T) {
	o, network := office.New(t), internet(t)
	ann, bob := o.Person("ann"), atComputer(o, o.Person("bob"), network)
	const keys = "uses: {hosts: [rates.example.com]}"
	thread := sendsFor(o, ann, usingPath(o, keys, "return"), bob)
	bob.allows()
	_, err := ann.Engine.Amend(thread, lwe.Amendment{Path: usingPath(o, keys, fetchRate)})
	o.Must(err)
	o.Settle()
	bob.IsRefused("price", lwe.Input{}, "asks for your permission")
	same(t, len(network.Dialled()), 0)
	bob.allows()
	same(t, bob.Start("price").Fields.Get("result").String(), "1.1")
}

func TestATaskWaitsWhileTheNetworkIsOneThatItsContractExcludes(t *testing.T) {
	o, network := office.New(t), internet(t)
	ann, bob := o.Person("ann"), atComputer(o, o.Person("bob"), network)
	inOffice := bob.Readings
	sendsFor(o, ann, usingPath(o, "auto: true, uses: {hosts: [rates.example.com]}, profile: {values: {network: [office]}}", fetchRate), bob.travels())
	bob.allows()
	o.Settle()
	bob.Sees("price blocked")
	bob.IsRefused("price", lwe.Input{}, "it waits for the office network; this device is on a public network, which is metered")
	bob.Readings = device.Readings{}
	textHas(t, bob.Task("price").Note, "offline")
	same(t, len(network.Dialled()), 0)
	bob.Readings = inOffice
	o.Settle()
	same(t, ann.Start("file").Fields.Get("result").String(), "1.1")
}

func TestTheSandboxKeepsToTheContract(t *testing.T) {
	o, network := office.New(t), internet(t)
	ann, bob := o.Person("ann"), atComputer(o, o.Person("bob"), network).travels()
	path := usingPath(o, "uses: {hosts: [rates.example.com]}, profile: {values: {network: [trusted, none], resources: [normal, low]}}", `
		doc.result = select(2, http.get("https://rates.example.com/")) or "fetched"
		if person.confirm("Fill 80 MB?", false) then local big = string.rep("x", 80 * 2^20) end`)
	sendsFor(o, ann, path, bob)
	services := bob.page("price").Services
	textHas(t, fmt.Sprint(services.Terms), "64 MB of memory", "does not use the network")
	same(t, len(services.Grant.Permissions), 0)
	_, err := bob.Engine.Start(lwe.Attended(t.Context(), &sitter{answers: []string{"Yes"}}), bob.Task("price").ID)
	textHas(t, fmt.Sprint(err), "memory limit of 64 MB")
	textHas(t, bob.Start("price").Fields.Get("result").String(), "the contract with this device does not let")
	same(t, len(network.Dialled()), 0)
}

func TestWithoutAContractTheTaskSaysWhatWouldHaveToChange(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), atComputer(o, o.Person("bob"), internet(t))
	limits := lwe.DeviceLimits{Network: "any", Resources: "normal", Tools: true, Memory: true}
	o.Must(bob.Engine.SetDeviceLimits(limits))
	sendsFor(o, ann, usingPath(o, "profile: {values: {resources: [high]}}", "doc.result = task.contract.resources"), bob)
	bob.Sees("price blocked")
	textHas(t, bob.Task("price").Note, "found no contract", "lwe device --allow-resources high")
	limits.Resources = "High"
	o.Must(bob.Engine.SetDeviceLimits(limits))
	same(t, bob.Start("price").Fields.Get("result").String(), "high")
}

func TestWhereTheDeviceLacksItsToolThePersonDoesAnAutomaticStepByHand(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), atComputer(o, o.Person("bob"), internet(t))
	sendsFor(o, ann, usingPath(o, "auto: true, uses: {converters: [pdf]}, profile: {values: {performer: [device, person]}}", "error('it ran')"), bob)
	textHas(t, bob.Task("price").Note, "by hand")
	bob.Done("price", "", office.Fields{"result": "typed"})
	o.Settle()
	same(t, ann.Start("file").Fields.Get("result").String(), "typed")
}

func TestServicesTalkBeforeAndAfterThePersonsWorkAndWriteALetter(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), atComputer(o, o.Person("bob"), internet(t))
	sendsFor(o, ann, usingPath(o, "uses: {letters: [clerk]}, rules: [{when: done, do: {service: check}}]", `
		person.progress("Thinking", 0.5)
		doc.result = person.choose("Which way?", {"rail", "road"}) .. " " .. person.ask("When?", "soon")
		person.say("Chosen " .. task.stage)
		letters.send("clerk", "By " .. doc.result, "It is on its way.")`, "services/check.lua", `
		if doc.result == "air" then error("nothing goes by air") end
		person.say("Checked " .. task.stage)`), bob)
	bob.allows()
	id := bob.Task("price").ID
	_, err := bob.Engine.Start(t.Context(), id)
	textHas(t, fmt.Sprint(err), `it asks "Which way?" (rail, road), and nobody is there`)
	_, err = bob.Engine.Start(lwe.Attended(t.Context(), &sitter{answers: []string{"sea"}}), id)
	textHas(t, fmt.Sprint(err), `"sea" is no answer`)

	person := &sitter{answers: []string{"Rail"}}
	page, err := bob.Engine.Start(lwe.Attended(t.Context(), person), id)
	o.Must(err)
	same(t, fmt.Sprint(person.heard, page.Services.Messages), "[Thinking 0.5 Which way? When?] [Chosen before]")
	planned, err := bob.Engine.Preview(id, lwe.Input{})
	o.Must(err)
	same(t, fmt.Sprint(planned.Letters), "[ann@example.org]")
	letters := func() (n int) {
		for _, mail := range o.Server.Mails(ann.Address, "INBOX") {
			n += strings.Count(string(mail), "Subject: By rail soon")
		}
		return n
	}
	bob.IsRefused("price", lwe.Input{Fields: office.Fields{"result": "air"}}, "services/check.lua:2: nothing goes by air")
	bob.Sync()
	same(t, letters(), 0)
	bob.Done("price", "", nil)
	bob.IsTold("says: Checked after")
	o.Settle()
	same(t, letters(), 1)
}

func TestAskingSomeoneFirstLosesNoLetterAndWaitsForNoNetwork(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), atComputer(o, o.Person("bob"), internet(t)), o.Person("cy")
	sendsFor(o, ann, usingPath(o, "ask: true, uses: {letters: [clerk]}, profile: {values: {network: [office]}}",
		`letters.send("clerk", "Received", "")`), bob)
	bob.allows()
	bob.Records("price", lwe.Input{Errands: []patterns.Errand{{Holder: cy.Address, Title: "Look"}}})
	o.Settle()
	cy.Done("price", "", nil)
	bob.travels().Sync()
	bob.Done("price", "", nil)
	same(t, strings.Count(fmt.Sprintf("%s", o.Server.Mails(ann.Address, "INBOX")), "Subject: Received"), 1)
}

func TestADocumentRemembersAKindOfDeviceUnlessTheDeviceRefuses(t *testing.T) {
	o, network := office.New(t), internet(t)
	ann := o.Person("ann")
	path := usingPath(o, "profile: {values: {network: [any, unmetered, none], resources: [high, normal, low], reliability: [retry, once]}}", "return")
	meets := func(name string, memory bool) lwe.Services {
		c := atComputer(o, o.Person(name), network).travels()
		o.Must(c.Engine.SetDeviceLimits(lwe.DeviceLimits{Network: "any", Resources: "high", Tools: true, Memory: memory}))
		sendsFor(o, ann, path, c)
		services := c.Start("price").Services
		c.Done("price", "", nil)
		o.Settle()
		return services
	}
	refusing, first, second, shy := meets("bob", false), meets("cy", true), meets("dee", true), meets("eve", false)
	same(t, fmt.Sprint(refusing.Recognised, first.Recognised, second.Recognised, shy.Recognised), "false false true false")
	same(t, fmt.Sprint(second.Contract), fmt.Sprint(first.Contract))
	if second.Offers >= first.Offers || shy.Offers != first.Offers {
		t.Errorf("the encounters took %d, %d and %d offers", first.Offers, second.Offers, shy.Offers)
	}
}

func TestTheAnnotationsHaveEveryFunctionOfOurs(t *testing.T) {
	o := office.New(t)
	ann := atComputer(o, o.Person("ann"), internet(t))
	sendsFor(o, ann.Person, usingPath(o, "title: List", `
		local names, standard = {}, {_G = true, string = true, table = true, math = true, os = true}
		for library, members in pairs(_G) do
			for name, member in pairs(type(members) == "table" and not standard[library] and members or {}) do
				if type(member) == "function" then table.insert(names, library .. "." .. name) end
			end
		end
		doc.result = table.concat(names, " ")`), ann)
	names := strings.Fields(ann.Start("price").Fields.Get("result").String())
	for _, name := range names {
		textHas(t, lwe.LuaAnnotations(), "\nfunction "+name+"(")
	}
	same(t, strings.Count(lwe.LuaAnnotations(), "\nfunction "), len(names))
}
