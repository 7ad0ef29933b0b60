package presence

import (
	"testing"

	"approvalbot/test/kit"
)

func TestAStayTakesInItsOwnHostOrAll(t *testing.T) {
	atLaptop := Stays{{Host: "laptop", By: 1}}
	kit.Equal(t, "its own host", atLaptop.At("laptop"), true)
	kit.Equal(t, "another host", atLaptop.At("server"), false)
	kit.Equal(t, "all hosts", atLaptop.At(""), false)
	kit.Equal(t, "a stay that names no host", Stays{{By: 1}}.At("server"), true)
}
