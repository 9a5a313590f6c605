package main

import "strings"

const (
	configMap = "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: item-NUMBER\n"
	hookHead  = "---\napiVersion: batch/v1\nkind: Job\nmetadata:\n  name: task\n  annotations:\n" +
		"    helm.sh/hook: pre-install\n"
	// splitHead starts a hook that is copied for its second event.
	splitHead = "---\napiVersion: batch/v1\nkind: Job\nmetadata:\n  name: task\n  annotations:\n" +
		"    helm.sh/hook: pre-install,post-delete\n"
)

// tryLimits runs on inputs just past each limit, and on costly ones just inside.
func (b *bench) tryLimits() error {
	megabyte := configMap + "data:\n  text: |\n" + strings.Repeat("    "+strings.Repeat("x", 59)+"\n", 16_000)
	denseHook := strings.Replace(hookHead, "task", "task-NUMBER", 1) + "a:\n" + strings.Repeat("- b: c\n", 490)
	aliases := once(hookHead + "a: &a [" + strings.Repeat("x,", 999) + "]\nb:\n")
	inputs := []struct {
		name, refusal string
		texts         []repeated
	}{
		{"Past: input size", "limit of 64 MiB", []repeated{{megabyte, 66}}},
		{"Past: document size", "limit of 8 MiB", []repeated{once(hookHead + "a: "), {"xxxxxxxx", 1 << 20}}},
		{"Past: documents", "limit of 50000 documents", []repeated{{configMap, 50_001}}},
		{"Past: items of a `List`", "limit of 50000 documents", []repeated{
			once("apiVersion: v1\nkind: ConfigMapList\nitems:\n"), {"- metadata: {name: aNUMBER}\n", 50_001},
		}},
		{"Past: keys and list items", "limit of 1000000 keys", []repeated{{denseHook, 1020}}},
		{"Past: keys and list items of one document", "limit of 300000 keys",
			[]repeated{once(hookHead + "a: ["), {"x,", 300_000}, once("]")}},
		{"Past: nesting", "limit of 500 levels", []repeated{once(hookHead + "a: "), {"[", 100_000}, {"]", 100_000}}},
		{"Past: aliases", "aliases expand", []repeated{aliases, {"- *a\n", 100_000}}},
		{"64 MiB", "", []repeated{{megabyte, 65}}},
		{"50,000 documents", "", []repeated{{configMap, 50_000}}},
		{"1,000,000 keys, in hooks", "", []repeated{{denseHook, 1000}}},
		{"One hook of 300,000 keys, copied", "", []repeated{once(splitHead + "a:\n"), {"  kNUMBER: x\n", 299_000}}},
		{"250,000 aliased nodes", "", []repeated{aliases, {"- *a\n", 249}}},
	}
	printCostHeader("At the limits", "Input")
	var refusals cost
	var mostMemory float64
	for _, input := range inputs {
		if err := b.generate("limit.yaml", writing(input.texts...)); err != nil {
			return err
		}
		c := b.rehook(b.path("limit.yaml"))
		c.refusal = input.refusal
		costs, err := b.measure(0, c)
		if err != nil {
			return err
		}
		if c := costs[0]; input.refusal == "" {
			printCost(input.name, c)
		} else {
			refusals = cost{wall: max(refusals.wall, c.wall), cpu: max(refusals.cpu,
				c.cpu), peakBytes: max(refusals.peakBytes, c.peakBytes)}
		}
		mostMemory = max(mostMemory, float64(costs[0].peakBytes)/1e6)
	}
	printCost("Refusing input past any limit, at most", refusals)
	b.atMost("Limits: slowest refusal", refusals.wall.Seconds(), 2, " s")
	b.atMost("Limits: most memory", mostMemory, 1000, " MB")
	return nil
}
