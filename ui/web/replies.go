package web

import (
	"bytes"
	"fmt"

	"example.org/lwe/lwe"
)

// settle takes the witness's word on a guest's reply that was no clear verdict.
func (v *visit) settle() error {
	reply, err := v.engine.Reply(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	said := "The task stays with " + reply.Guest
	switch verb, outcome := v.posted.pressed(); verb {
	case "record":
		in := lwe.Input{Outcome: outcome, Fields: map[string]string{}}
		for _, entry := range reply.Entries {
			text, onForm := v.posted.text[fieldPrefix+entry.Name]
			if onForm && text != reply.Fields[entry.Name] && !entry.Field.HoldsFiles() { // text never names a file
				in.Fields[entry.Name] = text
			}
		}
		said, err = fmt.Sprintf("Recorded for %s: %s", reply.Guest, spoken(outcome)), v.engine.Settle(reply.ID, in)
	case "ask":
		said, err = reply.Guest+" is asked again", v.engine.AskAgain(reply.ID, v.posted.text["comment"])
	case "ignore":
		err = v.engine.IgnoreReply(reply.ID)
	}
	if !v.complain(err) {
		v.say(said)
	}
	return v.goTo("/thread/" + reply.Thread)
}

// evidence gives the raw reply of a witnessed step.
func (v *visit) evidence() error {
	var raw bytes.Buffer
	if err := v.engine.SaveEvidence(v.r.PathValue("id"), v.r.PathValue("step"), &raw); err != nil {
		return err
	}
	v.offerDownload("Reply.eml")
	_, _ = raw.WriteTo(v.w) // a browser that has gone needs no answer
	return nil
}

func dkimChip(result string) chip {
	switch result {
	case "":
		return chip{}
	case "pass":
		return chip{"DKIM: their domain signed it", "good"}
	case "fail":
		return chip{"DKIM: the signature fails", "bad"}
	case "none":
		return chip{Text: "DKIM: not signed"}
	case "unaligned":
		return chip{"DKIM: another domain signed it", "warn"}
	}
	return chip{"DKIM: not checked", "warn"}
}
