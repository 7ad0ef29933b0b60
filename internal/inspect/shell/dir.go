package shell

// A Dir is where a command runs, or a redirect is opened. The zero Dir is where the script starts.
type Dir struct {
	Path      string // as cd would take it from there, such as web, /srv or ~/shop; it is not cleaned
	Unknown   bool   // it depends on something that the text does not show
	Elsewhere bool   // on another machine or in a container, so also Unknown
}
