"""`guard-check hook`: one event of an agent's harness comes in, and one answer in that harness's form goes out."""
