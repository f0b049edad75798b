// Package model is the compiled form of a path, and what follows from it alone: its parts, views and graph.
// A thread's first step holds a Path as JSON, so the JSON keys here are part of the format.
package model

// Pos is the line of path.yaml that something came from, or 0 in a path that arrived compiled.
type Pos struct {
	Line int `json:"-"`
	// Lines holds the line of each key (and of each list entry, as "edit:amount") written under it.
	Lines map[string]int `json:"-"`
}

// LineOf returns the line of the first of the keys that was written, or else the line of the whole.
func (p Pos) LineOf(keys ...string) int {
	for _, key := range keys {
		if line, ok := p.Lines[key]; ok {
			return line
		}
	}
	return p.Line
}

// Path is a migration path as written, with its services inlined.
type Path struct {
	Pos
	Name         string `json:"name"`
	Title        string `json:"title,omitempty"`
	Description  string `json:"description,omitempty"`
	Owner        string `json:"owner,omitempty"`
	Deputy       string `json:"deputy,omitempty"`
	Confidential bool   `json:"confidential,omitempty"`
	Retain       string `json:"retain,omitempty"`
	// Zone is the IANA time zone in which dates end and working days are counted. Holidays are no working days.
	Zone       string            `json:"zone,omitempty"`
	Holidays   []string          `json:"holidays,omitempty"`
	Signals    []Signal          `json:"signals,omitempty"`
	Roles      []Role            `json:"roles"`
	Fields     []Field           `json:"fields,omitempty"`
	Activities []Activity        `json:"activities"`
	Services   map[string]string `json:"services,omitempty"`
	Aliases    []Alias           `json:"aliases,omitempty"`
	Origins    Origins           `json:"-"`
}

// Alias is the name by which a subflow's service knows a field: the one that it has in that path.
type Alias struct {
	Service string `json:"service"`
	Name    string `json:"name"`
	Part    string `json:"part"`
}

// Role is a name for the people who do some activities.
type Role struct {
	Pos
	Name    string   `json:"name"`
	Starter bool     `json:"starter,omitempty"`
	Fixed   []string `json:"fixed,omitempty"`
	Not     []string `json:"not,omitempty"`
	Many    bool     `json:"many,omitempty"`
	Guest   bool     `json:"guest,omitempty"`
	// Unencrypted is the exception by which a confidential path has a guest.
	Unencrypted bool `json:"unencrypted,omitempty"`
	// With, Of and As say whom to take from the staff list of whoever names the role: those with every trait, and
	// whom the column As gives for the people of the role Of. Count is how many, if not one or, by relation, all.
	With  []Trait `json:"with,omitempty"`
	Of    string  `json:"of,omitempty"`
	As    string  `json:"as,omitempty"`
	Count int     `json:"count,omitempty"`
}

// Signal says who may raise a signal by command. One that only the path raises need not be declared.
type Signal struct {
	Pos
	Name string   `json:"name"`
	By   []string `json:"by,omitempty"`
	// Names lists the roles whose people the signal names for the deferred choice that it decides.
	Names []string `json:"names,omitempty"`
	// Transient says that a raising is lost on whatever was not listening yet.
	Transient bool `json:"transient,omitempty"`
}

// Type is a field's type.
type Type string

// The types of field.
const (
	Text   Type = "text"
	Number Type = "number"
	Money  Type = "money"
	Date   Type = "date"
	Bool   Type = "bool"
	File   Type = "file"
	Choice Type = "choice"
	List   Type = "list"
	Group  Type = "group"
	Serial Type = "serial"
)

// Field is one field of the document, a group of them, or the item of a list.
type Field struct {
	Pos
	Name      string `json:"name,omitempty"`
	Type      Type   `json:"type"`
	Label     string `json:"label,omitempty"`
	Help      string `json:"help,omitempty"`
	Multiline bool   `json:"multiline,omitempty"`
	Required  bool   `json:"required,omitempty"`
	// Check and Value are guard expressions. They name fields from the top of the document (group.field), except
	// inside a list's item, where they name that item's own fields.
	Check   string   `json:"check,omitempty"`
	Value   string   `json:"value,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Item    *Field   `json:"item,omitempty"`
	Fields  []Field  `json:"fields,omitempty"`
	// Format is how a serial number is written.
	Format string `json:"format,omitempty"`
}

// EachPerson is the value of Activity.Each for "each: true".
const EachPerson = "*"

// JoinAll is the value of Activity.Join for "join: all"; "join: any" is 1.
const JoinAll = -1

// Activity is a box in the path.
type Activity struct {
	Pos
	Name         string `json:"name"`
	By           string `json:"by"`
	Title        string `json:"title,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	Due          string `json:"due,omitempty"`
	// Outcomes holds one outcome with no name where the path says "next".
	Outcomes []Outcome `json:"outcomes"`
	// Read and Edit are nil where the path leaves them to their defaults, and empty where it says [].
	Read  []string `json:"read,omitzero"`
	Hide  []string `json:"hide,omitempty"`
	Edit  []string `json:"edit,omitzero"`
	Names []string `json:"names,omitempty"`
	// Each is EachPerson, the name of a list field, or a pattern of files.
	Each    string `json:"each,omitempty"`
	Join    int    `json:"join,omitempty"`
	Else    *Route `json:"else,omitempty"`
	Merge   string `json:"merge,omitempty"`
	Service string `json:"service,omitempty"`
	Auto    bool   `json:"auto,omitempty"`
	// NotBefore is a span or a date field, like Due. After is the signal of a milestone.
	NotBefore string `json:"not_before,omitempty"`
	After     string `json:"after,omitempty"`
	// Signal and Cancel are raised and sent with every completion.
	Signal string   `json:"signal,omitempty"`
	Cancel []string `json:"cancel,omitempty"`
	Rules  []Rule   `json:"rules,omitempty"`
	// Ask lets the holder send the document to people of their own choice, and have it come back.
	Ask bool `json:"ask,omitempty"`
	// External names the intermediary, among those of its holder, through which a contractor does it.
	External string `json:"external,omitempty"`
	// Protect says that its files reach its holder locked, and open only after a face check.
	Protect bool `json:"protect,omitempty"`
	Office
	// Uses is what its services declare that they use of the device.
	Uses *Uses `json:"uses,omitempty"`
	// Lock names a section that only one branch may be in at a time.
	Lock string `json:"lock,omitempty"`
	// Subflow marks what is left of an activity whose subflow has been inlined, under names that begin with this one's
	// and a dot: the "all" merger at which that subflow's branches end. The holder's client completes it, with the
	// first of its outcomes that an arrival brings as its Result.
	Subflow bool `json:"subflow,omitempty"`
	// Recovers is set on an entry of the recovery catalogue.
	Recovers *Recovers `json:"recovers,omitempty"`
	// Retired is set only by Amended, on an activity that an amendment has removed.
	Retired bool `json:"-"`
	// Stays is set only by Unfold, on the activity that stands for a deferred choice: the one at which the document stays.
	Stays *Activity `json:"-"`
}

// Event is what a rule waits for.
type Event string

// The events.
const (
	Arrived   Event = "arrived"
	Started   Event = "started"
	Done      Event = "done"
	Due       Event = "due"
	Signalled Event = "signal"
	Changed   Event = "changed"
)

// Action is what a rule does.
type Action string

// The actions.
const (
	Remind   Action = "remind"
	Reassign Action = "reassign"
	Run      Action = "service"
	// Tell takes a route of kind Notify or Raise, and leaves the task open.
	Tell Action = "tell"
	// Divert closes the task and takes a route; "fail" is one. After Done it is a further branch instead.
	Divert Action = "route"
)

// Rule is an event, a condition and an action. The owner's client runs the rules on Due, except those that Run a
// service; the holder's client runs the rest.
type Rule struct {
	Pos
	When Event `json:"when"`
	// Of is the signal, the part, or the offset from the due time ("-2d", "+1d" or "").
	Of    string `json:"of,omitempty"`
	If    string `json:"if,omitempty"`
	Every string `json:"every,omitempty"`
	Do    Action `json:"do"`
	// Name is the role of Reassign, or the service of Run.
	Name  string `json:"name,omitempty"`
	Route *Route `json:"route,omitempty"`
}

// Outcome is one decision that an activity allows.
type Outcome struct {
	Name  string `json:"name,omitempty"`
	Route Route  `json:"route"`
}

// RouteKind says what a route does.
type RouteKind string

// The kinds of route.
const (
	To    RouteKind = "to"
	End   RouteKind = "end"
	Stop  RouteKind = "stop"
	Fail  RouteKind = "fail"
	All   RouteKind = "all"
	First RouteKind = "first"
	Any   RouteKind = "any"
	// Await is a deferred choice between its branches, each of which has On.
	Await RouteKind = "await"
	// Notify sends a letter, Raise a signal and Cancel a cancel signal. They open no task, like End.
	Notify RouteKind = "notify"
	Raise  RouteKind = "signal"
	Cancel RouteKind = "cancel"
	// Resume and Retry say how the thread goes on once their recovery tree is done. They open no task either.
	Resume RouteKind = "resume"
	Retry  RouteKind = "retry"
)

// Route says where a document goes.
type Route struct {
	Pos
	Kind RouteKind `json:"kind"`
	// Name is the activity of To, the result of End and Stop, the failure of Fail, the role of Notify, the signal of
	// Raise, or the one activity of Cancel.
	Name     string  `json:"name,omitempty"`
	Branches []Route `json:"branches,omitempty"`
	// If is the guard of a branch of First or Any; a branch without one is the otherwise.
	If string `json:"if,omitempty"`
	// On is the signal, or the span, of a branch of Await.
	On string `json:"on,omitempty"`
	// Subject and Message are a letter's, with {field} still to be filled in.
	Subject string `json:"subject,omitempty"`
	Message string `json:"message,omitempty"`
	// Result is what a To that ends a subflow's branch brings to its Subflow activity.
	Result string `json:"result,omitempty"`
}

// Opens reports whether the route may lead to an activity.
func (r *Route) Opens() bool {
	opens := false
	r.Walk(func(inner *Route) { opens = opens || inner.Kind == To || inner.Kind == Await })
	return opens
}

// Walk calls visit for the route and every route inside it, in the order written.
func (r *Route) Walk(visit func(*Route)) {
	visit(r)
	for i := range r.Branches {
		r.Branches[i].Walk(visit)
	}
}

// Parallel reports whether this route itself may send the document along several of its branches at once.
func (r *Route) Parallel() bool {
	together := 0
	for _, branch := range r.Branches {
		if (r.Kind == All || r.Kind == Any && branch.If != "") && branch.Opens() {
			together++
		}
	}
	return together > 1
}

// Walk calls visit for every route of the activity, then "else", then those of its rules.
func (a *Activity) Walk(visit func(*Route)) {
	for i := range a.Outcomes {
		a.Outcomes[i].Route.Walk(visit)
	}
	if a.Else != nil {
		a.Else.Walk(visit)
	}
	for _, rule := range a.Rules {
		if rule.Route != nil {
			rule.Route.Walk(visit)
		}
	}
}

// Role returns the role of that name, or nil.
func (p *Path) Role(name string) *Role {
	for i := range p.Roles {
		if p.Roles[i].Name == name {
			return &p.Roles[i]
		}
	}
	return nil
}

// Signal returns the declaration of a signal, or the zero Signal.
func (p *Path) Signal(name string) Signal {
	for _, signal := range p.Signals {
		if signal.Name == name {
			return signal
		}
	}
	return Signal{}
}
