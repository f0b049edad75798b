package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
)

const invoiceModel = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p" name="Invoices">
	<userTask id="a" name="Check the invoice"/><serviceTask id="b" name="Archive it"/><dataStoreReference id="s" name="Ledger"/>
	<sequenceFlow id="f" sourceRef="a" targetRef="b"/></process></definitions>`

func TestAModelIsImportedAfterItsDifferencesWereShownAndExportedAgain(t *testing.T) {
	s := newOffice(t).person("ann").opensWindow()
	s.presses("Paths")
	s.dropped([]string{writeFile(t, "broken.bpmn", strings.Replace(invoiceModel, `targetRef="b"`, `targetRef="gone"`, 1))})
	s.sees("This model cannot be imported", `the sequence flow "f" has a loose end`)
	s.key(fyne.KeyEscape)

	s.dropped([]string{writeFile(t, "invoices.bpmn", invoiceModel)})
	s.sees("Approximated (1)", `Service task "Archive it"`, "A person does it", "Left out (1)", "Ledger")
	s.key(fyne.KeyReturn)
	s.sees("What happens next", "Check the invoice")
	designs, _ := filepath.Glob(filepath.Join(string(s.desk.shelf()), "*", "path.yaml"))
	if len(designs) != 1 || !strings.Contains(string(must(os.ReadFile(designs[0]))), `# - service task "Archive it"`) {
		t.Fatalf("the designs are %q", designs)
	}

	s.desk.exportBPMN(loadPath(t, string(must(os.ReadFile(designs[0])))))
	s.sees("Export Invoices as BPMN", "kept only in LWE's extension")
	s.presses("Save…")
	s.sees("Invoices.bpmn")
}
