package main

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

type schema = map[string]any

// field pairs a schema with the Go type that it was generated from, which tells our types from those of Kubernetes.
type field struct {
	name   string
	schema schema
	goType reflect.Type
}

func rootField(crd map[string]any) (field, error) {
	versions, _, _ := unstructured.NestedFieldNoCopy(crd, "spec", "versions")
	list, _ := versions.([]any)
	if len(list) != 1 {
		return field{}, errors.New("standard input does not hold a CRD with one version")
	}
	root := list[0].(schema)["schema"].(schema)["openAPIV3Schema"].(schema)
	return field{schema: root, goType: reflect.TypeFor[v1beta1.FlinkApplication]()}, nil
}

// element looks through pointers and lists.
func (f field) element() field {
	for f.goType.Kind() == reflect.Pointer || f.goType.Kind() == reflect.Slice {
		if f.goType.Kind() == reflect.Slice {
			f.schema = f.schema["items"].(schema)
		}
		f.goType = f.goType.Elem()
	}
	return f
}

func (f field) isOwnStruct() bool {
	goType := f.element().goType
	return goType.Kind() == reflect.Struct && goType.PkgPath() == reflect.TypeFor[v1beta1.FlinkApplication]().PkgPath()
}

// children returns the fields of one of our structs, in the order of the Go source.
func (f field) children() (children []field) {
	if !f.isOwnStruct() {
		return nil
	}
	f = f.element()
	for _, member := range reflect.VisibleFields(f.goType) {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if child, ok := f.schema["properties"].(schema)[name].(schema); ok {
			children = append(children, field{name, child, member.Type})
		}
	}
	return children
}

func (f field) child(name string) field {
	children := f.children()
	return children[slices.IndexFunc(children, func(child field) bool { return child.name == name })]
}

// walk visits a schema and every schema inside it.
func walk(node schema, visit func(schema)) {
	visit(node)
	properties, _ := node["properties"].(schema)
	for _, child := range properties {
		walk(child.(schema), visit)
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if child, ok := node[keyword].(schema); ok {
			walk(child, visit)
		}
	}
}
