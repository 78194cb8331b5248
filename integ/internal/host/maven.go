package host

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

const (
	mavenCentral     = "https://repo.maven.apache.org/maven2"
	mavenVersion     = "3.9.9"
	copyDependencies = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
)

// Artifact names a jar on Maven Central. Most have no classifier.
type Artifact struct{ Group, Name, Version, Classifier string }

func (a Artifact) url(extension string) string {
	file := strings.TrimSuffix(a.Name+"-"+a.Version+"-"+a.Classifier, "-") + extension
	return strings.Join([]string{mavenCentral, strings.ReplaceAll(a.Group, ".", "/"), a.Name, a.Version, file}, "/")
}

// MavenJar returns the path of one jar in the cache.
func MavenJar(ctx context.Context, artifact Artifact) (string, error) {
	return Download(ctx, artifact.url(".jar"))
}

// MavenClasspath returns the paths of the artifacts' jars, and of all that they need to run. It needs a JDK, and fetches Maven itself.
func MavenClasspath(ctx context.Context, artifacts ...Artifact) ([]string, error) {
	project := projectOf(artifacts)
	dir, err := once(fmt.Sprintf("maven/classpaths/%.8x", sha256.Sum256([]byte(project))), func(dir string) error {
		maven, err := mavenHome(ctx)
		if err != nil {
			return err
		}
		log.Printf("resolving %v with Maven", artifacts)
		pom := dir + ".xml"
		if err := os.WriteFile(pom, []byte(project), 0o644); err != nil {
			return err
		}
		// Maven complains on its standard output.
		if complaint, err := Run(ctx, filepath.Join(maven, "bin", "mvn"), "--batch-mode", "--quiet", "--strict-checksums", "--file", pom, copyDependencies,
			"-Dmaven.repo.local="+filepath.Join(filepath.Dir(maven), "repository"), "-DincludeScope=runtime", "-DoutputDirectory="+dir); err != nil {
			return fmt.Errorf("%w: %s", err, complaint)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return filepath.Glob(filepath.Join(dir, "*.jar"))
}

func projectOf(artifacts []Artifact) string {
	var dependencies strings.Builder
	for _, a := range artifacts {
		fmt.Fprintf(&dependencies, "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version><classifier>%s</classifier></dependency>",
			a.Group, a.Name, a.Version, a.Classifier)
	}
	return "<project><modelVersion>4.0.0</modelVersion><groupId>integ</groupId><artifactId>classpath</artifactId><version>0</version>" +
		"<dependencies>" + dependencies.String() + "</dependencies></project>"
}

func mavenHome(ctx context.Context) (string, error) {
	return once(filepath.Join("maven", mavenVersion), func(dir string) error {
		archive, err := Download(ctx, Artifact{"org.apache.maven", "apache-maven", mavenVersion, "bin"}.url(".tar.gz"))
		if err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		_, err = Run(ctx, "tar", "-xzf", archive, "-C", dir, "--strip-components=1")
		return err
	})
}
