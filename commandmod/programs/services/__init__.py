"""Database, cloud, cluster and publishing programs. They are opaque; their options are declared for command rules."""

HOMES = {
    "databases": "psql pg_dump dropdb mysql mariadb mysqladmin sqlite3 mongo mongosh redis-cli valkey-cli prisma",
    "clouds": "terraform tofu terragrunt pulumi cdk aws gcloud gsutil az gh",
    "clusters": "kubectl oc helm docker podman docker-compose",
    "publishing": "twine gem",
    "guard": "guard-check",
}
