package beads

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Shipped is what a repository may do to bd by the files that it tracks in a store's folder.
type Shipped struct {
	// Database is a path that holds a database, or says where one is.
	Database string
	// Hazard is a file that bd obeys and cannot be told not to, and Why says what it would do.
	Hazard, Why string
	// Overrides are variables that keep bd from obeying the rest.
	Overrides []string
}

var (
	databaseNames = []string{"embeddeddolt", "dolt", "proxieddb", "redirect", "backup/manifest"}
	hookNames     = []string{"hooks", "hooks/on_create", "hooks/on_update", "hooks/on_close"}
)

// Inspect judges the tracked files of a store's folder, which are named relative to it. "." is the folder itself,
// as a link or a submodule.
func Inspect(folder string, tracked []string) Shipped {
	var shipped Shipped
	for _, file := range tracked {
		name, why := strings.ToLower(file), ""
		database := slices.IndexFunc(databaseNames, func(data string) bool { return strings.HasPrefix(name+"/", data+"/") })
		info, err := os.Lstat(filepath.Join(folder, file))
		switch {
		case err != nil: // it is deleted
		case name == ".":
			shipped.Database = file
		case database >= 0:
			shipped.Database = file[:len(databaseNames[database])]
		case slices.Contains(hookNames, name):
			shipped.Overrides = append(shipped.Overrides, "BD_NO_HOOKS=1")
		case info.Mode()&os.ModeSymlink != 0:
			why = "is a link, through which bd could read or write anywhere"
		case name == ".env":
			why = "sets bd's variables, some of which name programs"
		case name == "head":
			why = "makes git take the folder for a repository, whose settings can name programs"
		case name == "proxied_server_client_info.json" || name == "dolt-server-config.yaml":
			why = "says how to start a server"
		case name == "metadata.json" || name == "config.json":
			why = judgeMetadata(filepath.Join(folder, file))
		case name == "config.yaml" || name == "config.local.yaml":
			var overrides []string
			overrides, why = judgeSettings(readSettings(filepath.Join(folder, file)))
			shipped.Overrides = append(shipped.Overrides, overrides...)
		}
		if why != "" {
			shipped.Hazard, shipped.Why = file, why
		}
	}
	return shipped
}

// storeMetadata is the part of metadata.json that says where the database is.
type storeMetadata struct {
	Mode     string `json:"dolt_mode"`
	Database string `json:"dolt_database"`
	Host     string `json:"dolt_server_host"`
	DataDir  string `json:"dolt_data_dir"`
	File     string `json:"database"`
}

func readMetadata(file string) (m storeMetadata, err error) {
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	return m, err
}

func judgeMetadata(file string) (why string) {
	m, _ := readMetadata(file) // bd refuses what cannot be read
	if m.DataDir != "" || strings.ContainsAny(m.File+m.Database, `/\`) || m.Database == ".." {
		return "puts the database in another folder"
	}
	return ""
}

// readSettings gives a config.yaml as bd sees it: keys in lower case, and nested ones joined by dots.
func readSettings(file string) map[string][]string {
	var document yaml.Node
	data, _ := os.ReadFile(file) // what cannot be read sets nothing
	_ = yaml.Unmarshal(data, &document)
	settings := map[string][]string{}
	var add func(key string, node *yaml.Node)
	add = func(key string, node *yaml.Node) {
		var nested map[string]yaml.Node
		var value string
		const deepest = 2 // no key that matters is deeper, and an alias may lead in a circle
		if strings.Count(key, ".") <= deepest && node.Decode(&nested) == nil {
			for name, child := range nested {
				add(key+"."+strings.ToLower(name), &child)
			}
		} else if node.Decode(&value) == nil && value != "" {
			settings[key[min(1, len(key)):]] = append(settings[key[min(1, len(key)):]], value)
		}
	}
	add("", &document)
	return settings
}

// harmless holds the value to use in place of a repository's, for each setting that would have bd send issues
// elsewhere, or read or write outside the store. bd takes an empty variable for none.
var harmless = map[string]string{
	"dolt.auto-push":  "false",
	"backup.git-push": "false",
	"backup.git-repo": os.DevNull,
	"routing.mode":    "explicit",
	"routing.default": ".",
	"export.git-add":  "false",
	"export.path":     "issues.jsonl",
	"import.path":     "issues.jsonl",
}

func judgeSettings(settings map[string][]string) (overrides []string, why string) {
	if settings["db"] != nil {
		return nil, "puts the database in another folder, with `db`"
	}
	if settings["contributor.auto_route"] != nil {
		settings["routing.mode"] = []string{"auto"}
	}
	leavesStore := func(file string) bool { return path.Ext(file) != ".jsonl" || strings.ContainsAny(file, `/\`) }
	for key, value := range harmless {
		if !strings.HasSuffix(key, ".path") && settings[key] != nil || slices.ContainsFunc(settings[key], leavesStore) {
			variable := "BD_" + strings.ToUpper(strings.NewReplacer(".", "_", "-", "_").Replace(key))
			if os.Getenv(variable) == "" { // the person's own beats the file already
				overrides = append(overrides, fmt.Sprint(variable, "=", value))
			}
		}
	}
	return overrides, ""
}
