package main

import (
	"encoding/json"
	"fmt"
	"math"

	"k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/yaml"
)

const (
	keepUnknownFields = "x-kubernetes-preserve-unknown-fields"
	intOrString       = "x-kubernetes-int-or-string"
	// The exponent is short, since arithmetic on a quantity takes time and memory in proportion to it.
	quantityPattern = `^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$`
)

// adjust makes the changes for which controller-gen has no marker.
func adjust(root field) {
	dropForeignDescriptions(root)
	walk(root.schema, func(node schema) {
		// A stored spec stays as its author wrote it.
		delete(node, "default")
		if node[intOrString] == true && node["pattern"] != nil {
			acceptFractions(node)
		}
	})
	// The API server does not check the format, and a larger number would not decode.
	walk(root.child("spec").schema, func(node schema) {
		if node["format"] == "int32" && node["maximum"] == nil {
			node["maximum"] = math.MaxInt32
		}
	})
	// No status that an older or a newer operator writes may be refused or cut.
	walk(root.child("status").schema, func(node schema) {
		delete(node, "required")
		if node["properties"] != nil {
			node[keepUnknownFields] = true
		}
	})
}

// dropForeignDescriptions removes the text inside Kubernetes' own types, which is most of the CRD's size.
func dropForeignDescriptions(parent field) {
	for _, child := range parent.children() {
		if child.isOwnStruct() {
			dropForeignDescriptions(child)
			continue
		}
		description, described := child.schema["description"]
		walk(child.schema, func(node schema) { delete(node, "description") })
		if described {
			child.schema["description"] = description
		}
	}
}

// acceptFractions lets a quantity be `0.2`, as in a pod. A schema can say "number or text" only by naming no type.
func acceptFractions(quantity schema) {
	delete(quantity, intOrString)
	delete(quantity, "anyOf")
	quantity[keepUnknownFields] = true
	quantity["pattern"] = quantityPattern
}

func encodeCRD(crd map[string]any) ([]byte, error) {
	lastApplied, err := json.Marshal(crd)
	if err != nil {
		return nil, err
	}
	const otherAnnotations = 4 << 10
	if limit := validation.TotalAnnotationSizeLimitB - otherAnnotations; len(lastApplied) > limit {
		return nil, fmt.Errorf("the CRD takes %d bytes, and kubectl apply can keep only %d", len(lastApplied), limit)
	}
	manifest, err := yaml.JSONToYAML(lastApplied)
	return append([]byte("# Generated from pkg/apis by `make generate`. Do not edit.\n"), manifest...), err
}
