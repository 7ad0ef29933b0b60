package approval

import "strings"

// deciders returns everyone whose answer counted towards a's ending.
func (a *ask) deciders() []Actor {
	if a.settledBy.ID == 0 {
		return nil
	}
	return []Actor{a.settledBy}
}

func (a *ask) decidersNames() string {
	var names []string
	for _, actor := range a.deciders() {
		names = append(names, actor.Name)
	}
	return strings.Join(names, ", ")
}
