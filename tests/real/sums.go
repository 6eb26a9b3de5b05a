// Sums a file in C from several threads, while Go's collector preempts others by signal.
// It then does the same in a child. Each process leaves a file named after its id.
package main

/*
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static unsigned long sum_of_input(unsigned long sum)
{
    unsigned char *block = malloc(65536);
    int fd = open("input.txt", O_RDONLY);
    for (ssize_t size; (size = read(fd, block, 65536)) > 0;) {
        for (ssize_t i = 0; i < size; i++)
            sum = sum * 31 + block[i];
    }
    close(fd);
    free(block);
    return sum;
}
*/
import "C"

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func spin() {
	for {
	}
}

func main() {
	must(os.WriteFile(fmt.Sprint("pid.", os.Getpid()), nil, 0o666))
	// Only a signal stops this goroutine, so no collection ends if Go's signals are lost.
	go spin()

	sums := make([]C.ulong, 8)
	var group sync.WaitGroup
	for i := range sums {
		group.Add(1)
		go func(i int) {
			defer group.Done()
			sums[i] = C.sum_of_input(C.ulong(i))
			runtime.GC()
		}(i)
	}
	group.Wait()
	fmt.Println(sums)

	if len(os.Args) == 1 {
		output, err := exec.Command(os.Args[0], "child").CombinedOutput()
		must(err)
		fmt.Print(string(output))
		os.Exit(3)
	}
}
