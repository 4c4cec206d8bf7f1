"""Programs that read, filter and print text."""

HOMES = {
    "cat": "cat",
    "tee": "tee sponge",
    "ends": "head tail",
}
