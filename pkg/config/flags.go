package config

import (
	"flag"

	"github.com/spf13/pflag"
	"k8s.io/klog/v2"
)

const fileFlag = "config"

// AddFlags adds --config, a flag for each key, and klog's flags.
func AddFlags(flags *pflag.FlagSet) {
	flags.String(fileFlag, "", "glob of the configuration files; with no match, ./config.yaml or /etc/flyte/config/config.yaml")
	defaults := Defaults()
	for _, key := range defaults.keys() {
		added := flags.VarPF(&flagText{kind: key.value.kind, text: key.value.get()}, key.name, "", key.help)
		if key.value.kind == "bool" {
			added.NoOptDefVal = "true"
		}
	}
	for _, name := range inertKeys {
		flags.VarPF(&flagText{kind: "string"}, name, "", "has no effect").Hidden = true
	}

	klogFlags := flag.NewFlagSet("klog", flag.ContinueOnError)
	klog.InitFlags(klogFlags)
	klogFlags.VisitAll(func(klogFlag *flag.Flag) {
		converted := pflag.PFlagFromGoFlag(klogFlag)
		// The others choose an output, which logrus has taken over.
		converted.Hidden = klogFlag.Name != "v"
		flags.AddFlag(converted)
	})
}

// flagText takes any text, so that a flag is checked by the same code as the file.
type flagText struct{ kind, text string }

func (f *flagText) Type() string   { return f.kind }
func (f *flagText) String() string { return f.text }

func (f *flagText) Set(text string) error {
	f.text = text
	return nil
}
