// Calls a Go function with the arguments on standard input, and prints its result as JSON.
// ojrun has checked the input. All names begin with ojrun, since the source shares this package.
package main

import (
	"encoding/json"
	"math"
	"os"
	"reflect"
	"strconv"
	"strings"
)

// The real standard output. From here on, what the source prints goes to standard error.
var ojrunResultStream = func() *os.File {
	stream := os.Stdout
	os.Stdout = os.Stderr
	return stream
}()

// changed is the position of the argument that is the result, or -1.
func ojrunCallFunction(target interface{}, changed int) {
	function := reflect.ValueOf(target)
	arguments := ojrunArguments(function, ojrunLines()[0])
	results := function.Call(arguments)
	if changed >= 0 {
		results = arguments[changed:]
	}
	ojrunResultStream.WriteString(ojrunEncode(results[0]) + "\n")
}

// Each method takes a pointer to the object as its first argument.
func ojrunCallMethods(target interface{}, methods ...interface{}) {
	lines := ojrunLines()
	constructor := reflect.ValueOf(target)
	object := constructor.Call(ojrunArguments(constructor, lines[0]))[0]
	if object.Kind() != reflect.Ptr {
		pointer := reflect.New(object.Type())
		pointer.Elem().Set(object)
		object = pointer
	}
	texts := []string{"null"}
	for _, line := range lines[1:] {
		number, _ := line[0].(json.Number).Int64()
		method := reflect.ValueOf(methods[number])
		text := "null"
		for _, result := range method.Call(ojrunArguments(method, line, object)) {
			text = ojrunEncode(result)
		}
		texts = append(texts, text)
	}
	ojrunResultStream.WriteString("[" + strings.Join(texts, ",") + "]\n")
}

func ojrunLines() (lines [][]interface{}) {
	decoder := json.NewDecoder(os.Stdin)
	decoder.UseNumber()
	for decoder.More() {
		var line []interface{}
		if err := decoder.Decode(&line); err != nil {
			panic(err)
		}
		lines = append(lines, line)
	}
	return lines
}

// Appends the arguments in a line to those that are given.
func ojrunArguments(function reflect.Value, line []interface{}, arguments ...reflect.Value) []reflect.Value {
	for _, item := range line[1:] {
		arguments = append(arguments, ojrunDecode(item, function.Type().In(len(arguments))))
	}
	return arguments
}

func ojrunDecode(item interface{}, kind reflect.Type) reflect.Value {
	value := reflect.New(kind).Elem()
	switch item := item.(type) {
	case bool:
		value.SetBool(item)
	case string:
		if kind.Kind() == reflect.Uint8 {
			value.SetUint(uint64(item[0]))
		} else {
			value.SetString(item)
		}
	case json.Number:
		if value.CanInt() {
			number, _ := item.Int64()
			value.SetInt(number)
		} else if value.CanUint() {
			number, _ := strconv.ParseUint(string(item), 10, 64)
			value.SetUint(number)
		} else {
			number, _ := item.Float64()
			value.SetFloat(number)
		}
	case []interface{}:
		if kind.Kind() == reflect.Ptr {
			ojrunDecodeNodes(item, value)
			break
		}
		value.Set(reflect.MakeSlice(kind, len(item), len(item)))
		for index, element := range item {
			value.Index(index).Set(ojrunDecode(element, kind.Elem()))
		}
	}
	return value
}

// Reads a list or a tree. Each item fills the oldest free place.
func ojrunDecodeNodes(items []interface{}, first reflect.Value) {
	places := []reflect.Value{first}
	for index, item := range items {
		if item != nil {
			node := reflect.New(first.Type().Elem())
			field := node.Elem().FieldByName("Val")
			field.Set(ojrunDecode(item, field.Type()))
			places[index].Set(node)
			places = append(places, ojrunChildren(node)...)
		}
	}
}

func ojrunChildren(node reflect.Value) []reflect.Value {
	fields := node.Elem()
	if fields.Type().Name() == "ListNode" {
		return []reflect.Value{fields.FieldByName("Next")}
	}
	return []reflect.Value{fields.FieldByName("Left"), fields.FieldByName("Right")}
}

func ojrunEncode(value reflect.Value) string {
	var texts []string
	switch value.Kind() {
	case reflect.Slice:
		for index := 0; index < value.Len(); index++ {
			texts = append(texts, ojrunEncode(value.Index(index)))
		}
	case reflect.Ptr:
		for nodes := []reflect.Value{value}; len(nodes) > 0; nodes = nodes[1:] {
			if nodes[0].IsNil() {
				texts = append(texts, "null")
			} else {
				texts = append(texts, ojrunEncode(nodes[0].Elem().FieldByName("Val")))
				nodes = append(nodes, ojrunChildren(nodes[0])...)
			}
		}
		for len(texts) > 0 && texts[len(texts)-1] == "null" {
			texts = texts[:len(texts)-1]
		}
	case reflect.Uint8:
		return ojrunEncode(reflect.ValueOf(string(rune(value.Uint()))))
	case reflect.Float32, reflect.Float64:
		return ojrunEncodeFloat(value.Float())
	default:
		text, _ := json.Marshal(value.Interface())
		return string(text)
	}
	return "[" + strings.Join(texts, ",") + "]"
}

func ojrunEncodeFloat(number float64) string {
	text := strconv.FormatFloat(number, 'g', -1, 64)
	if math.IsInf(number, 0) {
		return strings.TrimPrefix(text, "+") + "inity"
	} else if !strings.ContainsAny(text, ".eN") {
		return text + ".0"
	}
	return text
}
