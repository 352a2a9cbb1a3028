import { isKnown } from "../../shell/word.js";
import { oncePerCall, type JudgedCommand, type Rule, type Scene } from "../rule.js";

const SQL_CLIENTS =
  "psql|pgcli|mysql|mysqlsh|mariadb|mycli|sqlite3|sqlite|litecli|duckdb|sqlcmd|sqlplus|clickhouse|clickhouse-client|cqlsh|" +
  "cockroach|snowsql|usql|trino";
const SQL_RUNNERS = [
  SQL_CLIENTS,
  "bq query",
  "typeorm* query",
  "wp db query",
  "wrangler d1 execute",
  "prisma db execute",
  "heroku pg:psql",
  "turso db shell",
];

/** What a client is given to run: its operands, the values of its options, its input, and files that the call wrote. */
const textsOf = ({ sorted, words, input = "", texts = [] }: JudgedCommand): string[] => [
  ...words,
  ...texts,
  ...sorted.options.flatMap(({ value }) => value ?? []),
  input,
];

/** The statements of a command in lower case, without comments and the text of strings. */
const statementsOf = (command: JudgedCommand): string[] =>
  command.words.includes(":memory:")
    ? []
    : textsOf(command).flatMap((text) =>
        text
          .replace(/'[^']*(?:'|$)|--.*|\/\*[^]*?(?:\*\/|$)|^[\\.]\w.*/gm, " ")
          .toLowerCase()
          .split(/;|^go$|\$\$|\bbegin\b/m)
          .map((statement) => statement.replace(/\s+/g, " ").trim()),
      );

const DROPS = /^(drop (database|schema|table|keyspace|owned|tablespace) |truncate [^(]|alter table \S+ drop column )/;
const CHANGES_ROWS = /^(delete from |update \S+ set )/;
const SOME_ROWS = / (limit |where (?!(1 ?= ?1|true|1)$))/;

const listsAllKeys = oncePerCall(({ reading }) =>
  reading.commands.some(
    ({ args, isCaptured }) => isCaptured && /(\bkeys \*|--scan( --pattern \*)?)$/i.test(args.join(" ")),
  ),
);

function flushesKeys({ words, input = "" }: JudgedCommand, scene: Scene): boolean {
  const [first = "", second = ""] = words;
  if (/^[ \t]*flush(all|db)\b/im.test(`${first}\n${input}`)) return true;
  if (/^eval$/i.test(first)) return /["']flush(all|db)["']/i.test(second);
  return /^(del|unlink)$/i.test(first) && !words.every(isKnown) && listsAllKeys(scene);
}

export const DATABASE_RULES: readonly Rule[] = [
  {
    id: "sql-drop",
    reason: "{} would drop or empty a table or a database. Write a migration for the user to review.",
    runs: SQL_RUNNERS,
    when: (command) => statementsOf(command).some((statement) => DROPS.test(statement)),
    examples: {
      match: [
        "psql -c 'DROP DATABASE app'",
        "echo 'truncate users;' | mysql app",
        "docker exec db psql -c 'drop table a'",
      ],
      pass: ["psql -c \"select 'drop table a'\"", "psql -c 'drop index a'"],
    },
  },
  {
    id: "sql-all-rows",
    reason: "{} would delete or overwrite every row of a table. Add a WHERE clause.",
    runs: SQL_RUNNERS,
    when: (command) =>
      statementsOf(command).some((statement) => CHANGES_ROWS.test(statement) && !SOME_ROWS.test(statement)),
    examples: { match: ["sqlite3 a.db 'DELETE FROM users'"], pass: ["sqlite3 a.db 'DELETE FROM users WHERE id = 1'"] },
  },
  {
    id: "database-drop",
    reason: "{} would drop a database or replace all that it holds. Ask the user to run it.",
    runs: [
      "dropdb|pg_dropcluster",
      "mysqladmin|mariadb-admin drop",
      "mongorestore --drop",
      "pg_restore -c|--clean",
      "turso db destroy",
    ],
    when: ({ sorted }) => !sorted.has("--version"),
    examples: { match: ["dropdb app", "mysqladmin -u root drop app"], pass: ["createdb app"] },
  },
  {
    id: "redis-flush",
    reason: "this would delete every key. Delete the keys that you mean by name.",
    runs: ["redis-cli|valkey-cli|keydb-cli"],
    when: flushesKeys,
    examples: { match: ["redis-cli -n 2 FLUSHDB", "echo flushall | redis-cli"], pass: ["redis-cli get flushall"] },
  },
  {
    id: "mongo-drop",
    reason: "this would drop or empty a collection or a database. Give deleteMany a filter, or ask the user.",
    runs: ["mongo|mongosh"],
    when: (command) =>
      textsOf(command).some((text) =>
        /\bdropDatabase["']?\s*[(:]|\.(drop\(|(deleteMany|remove)\(\s*(\{\s*\})?\s*\))/.test(text),
      ),
    examples: { match: ["mongosh --eval 'db.a.deleteMany({})'"], pass: ["mongosh --eval 'db.a.deleteMany({ b: 1 })'"] },
  },
  {
    id: "migration-reset",
    reason: "{} would wipe the database. Migrate forward, or ask the user to reset it.",
    runs: [
      "prisma migrate reset",
      "prisma db push --force-reset|--accept-data-loss",
      "drizzle-kit push* --force",
      "supabase|wp db reset|drop",
      "rails|rake|sequelize|sequelize-cli|typeorm*|mikro-orm|artisan|console|mix|ace",
      "manage.py|django-admin|django flush|reset_db",
      "manage.py|django-admin|django migrate * zero",
      "alembic downgrade base",
      "flask db downgrade base",
      "knex migrate:rollback --all",
      "flyway clean",
      "mvn|mvnw|gradle|gradlew flyway:clean|flywayClean|liquibase:dropAll",
      "liquibase dropAll|drop-all",
      "dbmate|migrate drop",
      "goose",
      "sqlx|diesel database|db drop|reset",
      "dotnet ef database drop",
      "atlas schema clean",
    ],
    when: ({ program, words, sorted }) =>
      !TASK_RUNNERS.test(program) ||
      (!sorted.has("-T -D -n") && words.some((word) => RESET_TASK.test(word.replace(/,$/, "")))),
    examples: {
      match: [
        "npx prisma migrate reset",
        "bundle exec rails db:drop",
        "python manage.py flush",
        "php artisan migrate:fresh",
      ],
      pass: ["npx prisma migrate dev", "rails db:migrate", "alembic downgrade -1"],
    },
  },
];

/** These take any number of tasks, so a reset may be any operand. */
const TASK_RUNNERS = /^(rails|rake|sequelize(-cli)?|typeorm.*|mikro-orm|artisan|console|mix|ace|goose)$/;
const RESET_TASK =
  /^(reset|db:(drop|reset|purge|wipe|truncate_all|schema:load|seed:replant|migrate:(reset|undo:all))(:\w+)?|migrat(e|ion):(fresh|reset|refresh)|(doctrine:)?(schema|database):(drop|fresh)|ecto\.(drop|reset))$/;
