"""The tasks of mise, from its TOML files and its folders of scripts."""
