package main

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// target is a promise about a measured figure.
type target struct {
	name, goal, measured string
	met                  bool
}

func (b *bench) atLeast(name string, measured, goal float64, unit string) {
	b.targets = append(b.targets, target{
		name, fmt.Sprintf("at least %g%s", goal, unit), fmt.Sprintf("%.1f%s", measured, unit), measured >= goal,
	})
}

func (b *bench) atMost(name string, measured, goal float64, unit string) {
	b.targets = append(b.targets, target{name, fmt.Sprintf("at most %g%s", goal, unit), fmt.Sprintf("%.4g%s",
		math.Round(measured*100)/100, unit), measured > 0 && measured <= goal})
}

func printTargets(targets []target) {
	printHeader("Targets", "Figure", "Target", "Measured", "Met")
	for _, t := range targets {
		printRow(t.name, t.goal, t.measured, map[bool]string{true: "yes", false: "no"}[t.met])
	}
}

func printHeader(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	printRow(columns...)
	fmt.Println("|---" + strings.Repeat("|--:", len(columns)-1) + "|")
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func printCostHeader(title, subject string) {
	printHeader(title, subject, "Wall time", "CPU time", "Peak memory")
}

func printCost(name string, c cost) {
	printRow(name, milliseconds(c.wall), milliseconds(c.cpu), megabytes(c.peakBytes))
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.0f ms", d.Seconds()*1e3) }

func megabytes(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }

func ratio[T ~int64](a, b T) float64 { return float64(a) / float64(b) }
