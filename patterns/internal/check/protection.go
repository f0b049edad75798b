package check

// protection checks the activities whose holder has to pass a face check.
func (c *checker) protection() {
	for i := range c.path.Activities {
		a := &c.path.Activities[i]
		switch line, role := a.LineOf("protect"), c.path.Role(a.By); {
		case !a.Protect:
		case a.Subflow:
			c.errorf(line, `%s is a subflow; put "protect" on the activities inside it`, quote(a.Name))
		case a.Auto:
			c.errorf(line, `%s is automatic, so nobody is there to show their face; remove "protect" or "auto"`, quote(a.Name))
		case a.External != "":
			c.errorf(line, `a protected activity cannot give its files to a contractor; remove "protect" or "external"`)
		case role != nil && role.Guest:
			c.errorf(line, `%s is done by a guest, who has no LWE to check their face; remove "protect", or "guest" from the role %s`,
				quote(a.Name), quote(a.By))
		}
	}
}
