"""A reader for each kind of file. Each gives rows: records under the file's own names."""
