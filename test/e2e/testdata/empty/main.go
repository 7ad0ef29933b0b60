// Command empty is the baseline for the cost of a process.
package main

func main() {}
