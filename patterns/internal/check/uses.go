package check

import (
	"cmp"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

const (
	// maxUses keeps what a person is asked to allow short enough to be read.
	maxUses  = 30
	maxWorth = 1000
)

var (
	mimeType   = regexp.MustCompile(`^[a-z]{1,20}/[a-z0-9][a-z0-9.+_-]{0,99}$`)
	fileEnding = regexp.MustCompile(`^[a-z0-9]{1,10}$`)
	// Only ASCII, so that what a person is asked to allow cannot look like another name.
	hostAndPort = regexp.MustCompile(`^(?:\[([0-9a-f:]+)\]|([a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,9}))(?::([1-9]\d{0,4}))?$`)
)

// uses checks what services declare that they use of a device.
func (c *checker) uses() {
	for i := range c.path.Activities {
		a := &c.path.Activities[i]
		u := a.Uses
		if u == nil {
			continue
		}
		at := func(keys ...string) int { return cmp.Or(u.LineOf(keys...), a.LineOf("uses", "profile")) }
		if !a.HasService() {
			c.errorf(at(), `"uses" and "profile" are about services, and %s has none; add "service", or remove them`, quote(a.Name))
		}
		if len(u.Tools)+len(u.Converters)+len(u.Hosts)+len(u.PrivateHosts)+len(u.Databases)+len(u.Letters) > maxUses {
			c.errorf(at(), "%s uses more than %d things of the device; divide it into several activities", quote(a.Name), maxUses)
			continue
		}
		c.tools(u, at)
		for _, host := range u.Hosts {
			c.host(at("hosts:"+host), host, false)
		}
		for _, host := range u.PrivateHosts {
			c.host(at("private_hosts:"+host), host, true)
		}
		for _, database := range u.Databases {
			if !model.IsIntermediaryName(database.Name) {
				c.errorf(at("databases"), "a database is named by one word, such as stock, never by its address; "+
					"the holder sets up what that word stands for")
			}
		}
		for _, to := range u.Letters {
			if c.path.Role(to.Role) == nil {
				c.errorf(at("letters:"+to.Name), "%s is not a role%s", quote(to.Role), c.hint(to.Role, c.allRoles()))
			} else if c.path.Confidential {
				c.errorf(at("letters"), `a confidential path sends no ordinary letters; remove "letters" or "confidential"`)
			}
		}
		c.profile(u.Profile)
	}
}

func (c *checker) allRoles() []string {
	var names []string
	for _, role := range c.path.Roles {
		names = append(names, role.Name)
	}
	return names
}

func (c *checker) tools(u *model.Uses, at func(...string) int) {
	for _, tool := range u.Tools {
		if !slices.Contains(model.ToolKinds(), tool) && !mimeType.MatchString(tool) {
			c.errorf(at("tools:"+tool), "%s is neither a kind of tool nor a MIME type such as text/csv%s", quote(tool),
				c.hint(tool, model.ToolKinds()))
		}
	}
	for _, ending := range u.Converters {
		if !fileEnding.MatchString(ending) {
			c.errorf(at("converters"), "%s is not the ending of a format; write what the file is to become, such as pdf", quote(ending))
		}
	}
}

func (c *checker) host(line int, host string, private bool) {
	parts := hostAndPort.FindStringSubmatch(host)
	if parts == nil {
		c.errorf(line, "%s is not a host; write it like rates.example.org or rates.example.org:8443, in ASCII, without "+
			"https://, a path or *", quote(host))
		return
	}
	if port, _ := strconv.Atoi(parts[3]); port > 65535 { // 0 where there is none
		c.errorf(line, "the port of %s is above 65535; correct it", quote(host))
	}
	address, _ := netip.ParseAddr(parts[1] + parts[2]) // not valid for a name
	local := address.IsPrivate() || address.IsLoopback() || strings.HasSuffix("."+parts[2], ".localhost")
	if local && !private {
		c.errorf(line, `%s is inside the holder's own network or computer; list it under "private_hosts"`, quote(host))
	}
}

func (c *checker) profile(profile []model.Preference) {
	attributes := model.Attributes()
	for _, p := range profile {
		values := attributes[p.Attribute]
		if values == nil {
			c.errorf(p.Line, "%s is not an attribute of a contract%s", quote(p.Attribute), c.hint(p.Attribute, slices.Sorted(maps.Keys(attributes))))
			continue
		}
		inRange := p.Weight >= 0 && p.Weight <= maxWorth
		for _, v := range p.Values {
			if inRange = inRange && v.Worth >= 0 && v.Worth <= maxWorth; !slices.Contains(values, v.Value) {
				c.errorf(p.Line, "%s is not a value of %s%s", quote(v.Value), p.Attribute, c.hint(v.Value, values))
			}
		}
		if !inRange {
			c.errorf(p.Line, "the weight and the utilities of %s are numbers from 0 to %d; leave out a value that the "+
				"document never accepts", p.Attribute, maxWorth)
		}
	}
}
