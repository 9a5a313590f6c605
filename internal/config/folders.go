package config

// Folders are the options for writing one folder a stage.
type Folders struct{}

// FolderOptions sets them one by one.
var FolderOptions []Option
