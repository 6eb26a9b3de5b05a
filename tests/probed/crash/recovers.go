// Go turns each nil dereference into a panic, from its own handler for SIGSEGV.
package main

import "C"

import (
	"fmt"
	"sync"
)

func read(pointer *int) (value int) {
	defer func() { recover() }()
	return *pointer
}

func main() {
	var group sync.WaitGroup
	for thread := 0; thread < 8; thread++ {
		group.Add(1)
		go func() {
			for i := 0; i < 20000; i++ {
				read(nil)
			}
			group.Done()
		}()
	}
	group.Wait()
	fmt.Println("done")
}
