package a2a

import (
	"strings"
	"sync"
)

// FieldCalled returns a field of any part of a card, in any generation, by its name in any letter case and with any
// underscores. It returns nil if there is none.
func FieldCalled(name string) *Field {
	return allFields()[strings.ToLower(strings.ReplaceAll(name, "_", ""))]
}

var allFields = sync.OnceValue(func() map[string]*Field {
	fields := map[string]*Field{}
	var collect func(*Shape)
	collect = func(shape *Shape) {
		if shape.Elem != nil {
			collect(shape.Elem)
		}
		for _, field := range shape.Fields {
			fields[strings.ToLower(field.Name)] = field
			collect(field.Shape)
		}
	}
	for _, shape := range []*Shape{shapes()[V01], shapes()[Dual], wrappedScheme(), requirement10, scopeList} {
		collect(shape)
	}
	for _, scheme := range SchemeTypes() {
		collect(scheme.typed)
	}
	return fields
})
