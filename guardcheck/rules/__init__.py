"""What the rules make of a forecast. `judge` is the way in.

Commands: `commands` judges them, with `index`, `matching`, `patterns`, `readings` and `runners` below it.
Files: `rulebook` holds the rules, put in place by `placed`, `places` and `protection`. `changes`, `reads`, `wipes` and
`unsaved` judge known paths, and `targets` the `shapes` of unknown ones.
"""
