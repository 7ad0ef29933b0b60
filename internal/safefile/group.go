package safefile

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Fields of a line of /etc/passwd or /etc/group.
const (
	nameField    = 0
	idField      = 2
	primaryField = 3 // of a user
	membersField = 3 // of a group
)

// groupIsOnlyUs reports whether d's group permissions admit nobody but the current
// user. Many systems give each user such a group, with a umask that lets it write.
func (d *Dir) groupIsOnlyUs(gid uint32) bool {
	// With an access control list, the group's bits also cover the users that it names.
	if _, err := unix.Lgetxattr(d.path, "system.posix_acl_access", nil); err == nil {
		return false
	}
	users, _ := os.ReadFile("/etc/passwd") // what cannot be read proves no group private
	groups, _ := os.ReadFile("/etc/group")
	return isPrivateGroup(string(users), string(groups), strconv.Itoa(os.Geteuid()), strconv.Itoa(int(gid)))
}

// isPrivateGroup reports whether a group is a user's primary one, bears their
// name, and has nobody else in it. os/user cannot list a group's members.
func isPrivateGroup(users, groups, uid, gid string) bool {
	owners := recordsWith(users, primaryField, gid)
	entries := recordsWith(groups, idField, gid)
	if len(owners) != 1 || len(entries) != 1 {
		return false
	}
	user := owners[0]
	group := entries[0]
	hasNoGuest := slices.Contains([]string{"", user[nameField]}, group[membersField])
	return user[idField] == uid && group[nameField] == user[nameField] && hasNoGuest
}

// recordsWith returns the lines of an account file that have a value in a field.
func recordsWith(file string, field int, value string) (records [][]string) {
	for line := range strings.Lines(file) {
		record := strings.Split(strings.TrimSpace(line), ":")
		if len(record) > membersField && record[field] == value {
			records = append(records, record)
		}
	}
	return records
}
