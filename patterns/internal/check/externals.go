package check

import "example.org/lwe/patterns/internal/model"

// externals checks the activities that a contractor does.
func (c *checker) externals() {
	for i := range c.path.Activities {
		a := &c.path.Activities[i]
		switch line := a.LineOf("external"); {
		case a.External == "":
		case !model.IsIntermediaryName(a.External):
			c.errorf(line, `"external" is the name of an intermediary that the holder sets up, never its address; `+
				"write one word, such as translators")
		case c.path.Confidential:
			c.errorf(line, `a confidential path cannot give its document to an unknown contractor; remove "external" or "confidential"`)
		case a.Subflow:
			c.errorf(line, `%s is either a subflow or external; keep one`, quote(a.Name))
		}
	}
}
