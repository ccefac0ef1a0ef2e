package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// samplesVariable names a folder with more tmuxp projects, such as examples in its source package.
const samplesVariable = "TMUX_IDE_TEST_SAMPLES"

type sample struct{ tool, name, text string }

// debianSamples finds the projects that Debian's packages ship, or show in their documentation.
func debianSamples(t *testing.T) []sample {
	template, err := os.ReadFile("/usr/lib/ruby/vendor_ruby/tmuxinator/assets/sample.yml")
	if err != nil {
		t.Fatalf("%v; .ci/need tmuxinator installs it", err)
	}
	samples := []sample{{"tmuxinator", "sample.yml", strings.NewReplacer("<%= name %>", "sample", "<%= path %>", "").Replace(string(template))}}

	fenced := regexp.MustCompile("(?s)(?:```(?:yaml)?|''')\n( *(?:\\.\\.\\. +)?session_name:.*?)\n[ .]*(?:```|''')")
	for _, pattern := range []string{
		"/usr/lib/python3/dist-packages/tmuxp-*-info/[PM][KE]*", "/usr/lib/python3/dist-packages/tmuxp/workspace/builder.py", "/usr/share/doc/tmuxp/changelog.gz",
	} {
		for _, path := range glob(t, pattern) {
			for i, match := range fenced.FindAllStringSubmatch(readSample(t, path), -1) {
				text := regexp.MustCompile(`(?m)^ *\.\.\.`).ReplaceAllString(match[1], "") // of a doctest
				samples = append(samples, sample{"tmuxp", fmt.Sprint(filepath.Base(path), "-", i, ".yaml"), text})
			}
		}
	}
	if len(samples) == 1 {
		t.Fatal("tmuxp's documentation has no sample; .ci/need tmuxp installs it")
	}
	if dir := os.Getenv(samplesVariable); dir != "" {
		for _, path := range slices.Concat(glob(t, dir+"/*.y*ml"), glob(t, dir+"/*.json")) {
			samples = append(samples, sample{"tmuxp", filepath.Base(path), readSample(t, path)})
		}
	}
	return samples
}

func glob(t *testing.T, pattern string) []string {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func readSample(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if unzipped, notZipped := gzip.NewReader(bytes.NewReader(data)); notZipped == nil {
		data, err = io.ReadAll(unzipped)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// disarm keeps the values that shape a project, drops the keys that run or load
// something else, and makes every other text the command true.
func disarm(n *yaml.Node) {
	shaping := strings.Fields("layout focus window_index startup_window startup_pane main-pane-height main-pane-width default-size")
	dropped := strings.Fields("root start_directory before_script plugins shell window_shell environment global_options options_after " +
		"default-shell default-command automatic-rename remain-on-exit sleep_before sleep_after socket_name socket_path tmux_options tmux_command config")
	if n.Kind == yaml.ScalarNode && n.ShortTag() == "!!str" && n.Value != "blank" && n.Value != "pane" {
		n.SetString("true")
		n.Style = yaml.DoubleQuotedStyle
	}
	for i := 0; i < len(n.Content); i++ {
		switch key := n.Content[i].Value; {
		case n.Kind != yaml.MappingNode:
			disarm(n.Content[i])
		case slices.Contains(dropped, key):
			n.Content = slices.Delete(n.Content, i, i+2)
			i--
		default:
			if i++; !slices.Contains(shaping, key) {
				disarm(n.Content[i])
			}
		}
	}
}

func TestImportDebianSamples(t *testing.T) {
	t.Parallel()
	for _, s := range debianSamples(t) {
		t.Run(s.tool+"/"+s.name, func(t *testing.T) {
			u := newUser(t)
			u.Write("whole/"+s.name, s.text)
			var whole struct{ OK bool }
			u.must(json.Unmarshal([]byte(u.IDE("import", "whole/"+s.name, "--json")), &whole))
			equal(u, "the import of the sample as it is", whole.OK, true)

			var project yaml.Node
			u.must(yaml.Unmarshal([]byte(s.text), &project))
			disarm(&project)
			text, err := yaml.Marshal(&project)
			u.must(err)
			u.Write("sample.yaml", string(text))
			importLike(u, s.tool, "sample.yaml", 0)
		})
	}
}
