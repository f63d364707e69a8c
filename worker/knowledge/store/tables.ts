export const MIGRATIONS = [
  `CREATE TABLE totals (
     documents INTEGER NOT NULL, chunks INTEGER NOT NULL, characters INTEGER NOT NULL,
     -- A chunk's id is never used twice, and a document's chunks have consecutive ones.
     lastChunk INTEGER NOT NULL, updatedAt INTEGER NOT NULL
   );
   INSERT INTO totals VALUES (0, 0, 0, 0, 0);
   CREATE TABLE documents (
     id TEXT PRIMARY KEY, format TEXT NOT NULL, title TEXT, url TEXT, source TEXT, hash TEXT NOT NULL,
     firstChunk INTEGER NOT NULL, chunks INTEGER NOT NULL, characters INTEGER NOT NULL, updatedAt INTEGER NOT NULL
   ) WITHOUT ROWID;
   CREATE TABLE chunks (id INTEGER PRIMARY KEY, document TEXT NOT NULL, heading TEXT NOT NULL, body TEXT NOT NULL);

   -- Only which chunks hold a term, in large pages: that makes for few rows written.
   CREATE VIRTUAL TABLE keywords USING fts5(
     terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_#'"
   );
   INSERT INTO keywords (keywords, rank) VALUES ('pgsz', 16000);
   CREATE VIRTUAL TABLE vocabulary USING fts5vocab(keywords, row);

   -- A row holds the vectors of many chunks, in the order of their ids.
   CREATE TABLE vectors (lastChunk INTEGER PRIMARY KEY, ids TEXT NOT NULL, signs BLOB NOT NULL, data BLOB NOT NULL);
   CREATE TABLE embedding (id INTEGER PRIMARY KEY, progress TEXT NOT NULL);
   CREATE TABLE sources (id TEXT PRIMARY KEY, info TEXT NOT NULL, crawl TEXT NOT NULL) WITHOUT ROWID;`,
];
