"""Database clients, and the tools that reset a project's database."""

HOMES = {
    "clients": "psql pg_dump pg_restore pg_isready createdb dropdb mysql mariadb mysqladmin mysqldump sqlite3 duckdb "
    "sqlcmd clickhouse-client cqlsh cockroach mongo mongosh mongorestore redis-cli valkey-cli",
    "migrations": "prisma drizzle-kit typeorm sequelize sequelize-cli knex rails rake django-admin manage.py artisan "
    "alembic flyway liquibase diesel sqlx dbmate",
}
