package config

import (
	"io"

	"github.com/sirupsen/logrus"
)

// apply is safe while others write to log.
func (l Logger) apply(log *logrus.Logger, output io.Writer) {
	if l.Mute {
		output = io.Discard
	}
	log.SetOutput(output)
	log.SetLevel(l.Level)
	log.SetReportCaller(l.ShowSource)
	if l.Format == "text" {
		log.SetFormatter(&logrus.TextFormatter{FullTimestamp: true})
	} else {
		log.SetFormatter(&logrus.JSONFormatter{DisableHTMLEscape: true})
	}
}
