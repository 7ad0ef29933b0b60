package wire

import (
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"
)

// Each field is set in turn, so one that is added to Hello and not to encode fails here.
func TestHelloIsEncodedAsItsTagsSay(t *testing.T) {
	for i := range reflect.TypeFor[Hello]().NumField() {
		var hello Hello
		field := reflect.ValueOf(&hello).Elem().Field(i)
		switch field.Kind() {
		case reflect.Bool:
			field.SetBool(true)
		case reflect.Int, reflect.Int64:
			field.SetInt(412)
		case reflect.String:
			field.SetString("é\"\n")
		default:
			t.Fatalf("no sample for a field of type %s; add one", field.Type())
		}
		want, _ := json.Marshal(hello)
		if got, err := encode(hello); err != nil || string(got) != string(want) {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
