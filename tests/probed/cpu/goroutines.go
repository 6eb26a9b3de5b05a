// Busy goroutines on small stacks. It prints its result, and the CPU time that it used in ms.
package main

// static long twice(long n) { return 2 * n; }
import "C"

import (
	"fmt"
	"syscall"
)

func fibonacci(n int) int {
	if n < 2 {
		return n
	}
	return fibonacci(n-1) + fibonacci(n-2)
}

func main() {
	results := make(chan int)
	for i := 0; i < 64; i++ {
		go func() { results <- int(C.twice(C.long(fibonacci(30)))) }()
	}
	sum := 0
	for i := 0; i < 64; i++ {
		sum += <-results
	}
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	fmt.Println(sum, (usage.Utime.Nano()+usage.Stime.Nano())/1e6)
}
