-- A campaign as format 1 wrote it. Never edit this: every later release must open it whole.
PRAGMA application_id = 1131570804;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE crafters (name TEXT PRIMARY KEY, adds TEXT NOT NULL, slots TEXT NOT NULL);
INSERT INTO "crafters" VALUES('Ash','[0, 0, 0, 0, 0]','[0, 0, 0, 0, 0]');
INSERT INTO "crafters" VALUES('Cy','[0, 0, 0, 0, 0]','[0, 0, 0, 0, 0]');
INSERT INTO "crafters" VALUES('Bo','[0, 0, 0, 0, 1]','[1, 0, 0, 0, 0]');
CREATE TABLE holdings (
            item TEXT NOT NULL, owner TEXT NOT NULL, soulbound INTEGER NOT NULL,
            count INTEGER NOT NULL CHECK (count >= 0), keep INTEGER NOT NULL,
            PRIMARY KEY (item, owner, soulbound));
INSERT INTO "holdings" VALUES('Mythrite Lodestone','Ash',0,1,0);
INSERT INTO "holdings" VALUES('Ruby','Cy',0,2,1);
INSERT INTO "holdings" VALUES('Shotgun Barrel','Bo',0,1,0);
INSERT INTO "holdings" VALUES('Spirit Coral','Cy',0,1,0);
INSERT INTO "holdings" VALUES('Steam Elemental Heart','Ash',0,1,0);
INSERT INTO "holdings" VALUES('Río Token','',0,2,0);
INSERT INTO "holdings" VALUES('Iron Ingot','Ash',0,2,0);
INSERT INTO "holdings" VALUES('Shovel','Ash',1,1,0);
INSERT INTO "holdings" VALUES('Odd Gem','',0,1,0);
INSERT INTO "holdings" VALUES('Oak Rod','Bo',0,1,0);
INSERT INTO "holdings" VALUES('Shovel','Bo',0,1,0);
CREATE TABLE items (
            name TEXT NOT NULL, source TEXT NOT NULL, defined INTEGER NOT NULL, elements TEXT, cost TEXT,
            needs TEXT, capacity INTEGER, core TEXT, parts TEXT, PRIMARY KEY (name, source));
INSERT INTO "items" VALUES('Ancient Oak Seed','book',1,'[3, 0, 0, 0, 0]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Dragon Scale','book',1,'[0, 2, 0, 2, 0]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Hardened Leather Straps','book',1,'[2, 0, 0, 0, 0]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Hyper Dimensional Mythrite Breastplate','book',1,NULL,NULL,'[2, 6, 0, 12, 6]',6,'Mythrite Lodestone',NULL);
INSERT INTO "items" VALUES('Iron Ingot','book',1,'[0, 0, 0, 1, 0]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Iron Plate','book',1,'[0, 0, 0, 2, 0]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Mythrite Lodestone','book',1,'[0, 0, 4, 4, 0]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Oak Branch','book',1,'[1, 0, 0, 0, 0]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Oak Log','book',1,'[2, 0, 0, 0, 0]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Oak Rod','book',1,'[1, 0, 0, 0, 0]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Ruby','book',1,'[0, 0, 3, 0, 0]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Ruby Ring','book',1,NULL,NULL,'[0, 0, 3, 2, 0]',2,'Ruby',NULL);
INSERT INTO "items" VALUES('Shotgun Barrel','book',1,'[0, 3, 0, 3, 0]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Shovel','book',1,NULL,NULL,'[1, 0, 0, 3, 0]',3,NULL,'[["Iron Ingot", 1], ["Iron Plate", 1], ["Oak Rod", 1]]');
INSERT INTO "items" VALUES('Spirit Coral','book',1,'[3, 0, 0, 0, 6]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Steam Elemental Heart','book',1,'[0, 3, 0, 0, 3]',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Ruby','stock',0,NULL,'12.5',NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Shovel','stock',0,NULL,'10',NULL,NULL,NULL,NULL);
INSERT INTO "items" VALUES('Odd Gem','stock',1,'[0, 0, 3, 0, 0]',NULL,NULL,NULL,NULL,NULL);
CREATE TABLE journal (
            id INTEGER PRIMARY KEY, at TEXT NOT NULL, action TEXT NOT NULL, crafter TEXT, text TEXT NOT NULL,
            details TEXT NOT NULL, dice TEXT NOT NULL, changes TEXT NOT NULL,
            token TEXT, undone_by INTEGER, reversal TEXT);
INSERT INTO "journal" VALUES(1,'2027-01-02T03:32:35+00:00','new',NULL,'Started the campaign campaign.craftwise','["Book: book.txt, with 3 formulas to be learnt.", "Stock: 12 pieces.", "Columns read from party.csv: name, count, owner, cost, keep.", "Crafters: Ash, Bo, Cy.", "House rule reroll_together: false \u2192 true.", "Table wod.difficulty.crafting: 6 \u2192 5."]','[]','[["Hardened Leather Straps", "Ash", false, 0, 1], ["Iron Ingot", "Ash", false, 0, 3], ["Iron Plate", "Bo", false, 0, 1], ["Mythrite Lodestone", "Ash", false, 0, 1], ["Ruby", "Cy", false, 0, 2], ["Shotgun Barrel", "Bo", false, 0, 1], ["Shovel", "Bo", false, 0, 1], ["Spirit Coral", "Cy", false, 0, 1], ["Steam Elemental Heart", "Ash", false, 0, 1]]',NULL,NULL,NULL);
INSERT INTO "journal" VALUES(2,'2027-01-02T03:32:35+00:00','learn',NULL,'The party learnt Shovel','[]','[]','[]',NULL,NULL,'[["learnt", ["", "Shovel"], null]]');
INSERT INTO "journal" VALUES(3,'2027-01-02T03:32:36+00:00','learn','Ash','Ash learnt Hyper Dimensional Mythrite Breastplate and Ruby Ring','[]','[]','[]',NULL,NULL,'[["learnt", ["Ash", "Hyper Dimensional Mythrite Breastplate"], null], ["learnt", ["Ash", "Ruby Ring"], null]]');
INSERT INTO "journal" VALUES(4,'2027-01-02T03:32:36+00:00','feat','Bo','Bo gained +1 Water and +1 Capacity for Wood','["Feats now: +1 Water, +1 Capacity for Wood"]','[]','[]',NULL,NULL,'[["crafters", ["Bo"], {"name": "Bo", "adds": "[0, 0, 0, 0, 0]", "slots": "[0, 0, 0, 0, 0]"}]]');
INSERT INTO "journal" VALUES(5,'2027-01-02T03:32:37+00:00','add',NULL,'Added Odd Gem and Río Token ×2 to the party''s bag','["New: Odd Gem [3 Earth]."]','[]','[["Odd Gem", null, false, 0, 1], ["R\u00edo Token", null, false, 0, 2]]',NULL,NULL,'[["items", ["Odd Gem", "stock"], null], ["holdings", ["Odd Gem", "", false], null], ["holdings", ["R\u00edo Token", "", false], null]]');
INSERT INTO "journal" VALUES(6,'2027-01-02T03:32:37+00:00','craft','Ash','Ash made a Soulbound Shovel under Lunar (4 4 5, typed), spending Hardened Leather Straps, Iron Ingot and Iron Plate','[]','[[4, 4, 5]]','[["Hardened Leather Straps", "Ash", false, 1, 0], ["Iron Ingot", "Ash", false, 3, 2], ["Iron Plate", "Bo", false, 1, 0], ["Shovel", "Ash", true, 0, 1]]',NULL,NULL,'[["portents", [1], null], ["holdings", ["Hardened Leather Straps", "Ash", false], {"item": "Hardened Leather Straps", "owner": "Ash", "soulbound": 0, "count": 1, "keep": 0}], ["holdings", ["Iron Ingot", "Ash", false], {"item": "Iron Ingot", "owner": "Ash", "soulbound": 0, "count": 3, "keep": 0}], ["holdings", ["Iron Plate", "Bo", false], {"item": "Iron Plate", "owner": "Bo", "soulbound": 0, "count": 1, "keep": 0}], ["holdings", ["Shovel", "Ash", true], null], ["portents", [1], {"id": 1, "crafter": "Ash", "formula": "Shovel", "dice": "[4, 4, 5]", "throws": 0, "rerolled": "[]", "moon_sets": null}]]');
INSERT INTO "journal" VALUES(7,'2027-01-02T03:32:38+00:00','roll','Ash','Ash saved the portent 1 2 2 3 for Hyper Dimensional Mythrite Breastplate (typed, incense)','[]','[[1, 2, 2, 3]]','[]',NULL,NULL,'[["portents", [2], null]]');
INSERT INTO "journal" VALUES(8,'2027-01-02T03:32:39+00:00','give',NULL,'The party gave Odd Gem to Cy','[]','[]','[["Odd Gem", null, false, 1, 0], ["Odd Gem", "Cy", false, 0, 1]]',NULL,9,NULL);
INSERT INTO "journal" VALUES(9,'2027-01-02T03:32:39+00:00','undo',NULL,'Undid #8: The party gave Odd Gem to Cy','[]','[]','[["Odd Gem", null, false, 0, 1], ["Odd Gem", "Cy", false, 1, 0]]',NULL,NULL,NULL);
INSERT INTO "journal" VALUES(10,'2027-01-02T03:32:40+00:00','break','Bo','Bo broke down Shovel','[]','[]','[["Iron Ingot", "Bo", false, 0, 1], ["Iron Plate", "Bo", false, 0, 1], ["Oak Rod", "Bo", false, 0, 1], ["Shovel", "Bo", false, 1, 0]]',NULL,NULL,'[["holdings", ["Shovel", "Bo", false], {"item": "Shovel", "owner": "Bo", "soulbound": 0, "count": 1, "keep": 0}], ["holdings", ["Iron Ingot", "Bo", false], null], ["holdings", ["Iron Plate", "Bo", false], null], ["holdings", ["Oak Rod", "Bo", false], null]]');
INSERT INTO "journal" VALUES(11,'2027-01-02T03:32:40+00:00','roll','Bo','Bo saved the portent 1 2 3 for Shovel (rolled with seed 4)','[]','[[1, 2, 3]]','[]',NULL,NULL,NULL);
INSERT INTO "journal" VALUES(12,'2027-01-02T03:32:40+00:00','craft','Bo','Bo made Shovel under Ones (1 2 3), spending Iron Ingot and Iron Plate','[]','[[1, 2, 3]]','[["Iron Ingot", "Bo", false, 1, 0], ["Iron Plate", "Bo", false, 1, 0], ["Shovel", "Bo", false, 0, 1]]',NULL,NULL,'[["portents", [3], null], ["holdings", ["Iron Ingot", "Bo", false], {"item": "Iron Ingot", "owner": "Bo", "soulbound": 0, "count": 1, "keep": 0}], ["holdings", ["Iron Plate", "Bo", false], {"item": "Iron Plate", "owner": "Bo", "soulbound": 0, "count": 1, "keep": 0}], ["holdings", ["Shovel", "Bo", false], null], ["portents", [3], {"id": 3, "crafter": "Bo", "formula": "Shovel", "dice": "[1, 2, 3]", "throws": 1, "rerolled": "[]", "moon_sets": null}]]');
CREATE TABLE learnt (crafter TEXT NOT NULL, formula TEXT NOT NULL, PRIMARY KEY (crafter, formula));
INSERT INTO "learnt" VALUES('','Shovel');
INSERT INTO "learnt" VALUES('Ash','Hyper Dimensional Mythrite Breastplate');
INSERT INTO "learnt" VALUES('Ash','Ruby Ring');
CREATE TABLE portents (
            id INTEGER PRIMARY KEY AUTOINCREMENT, crafter TEXT NOT NULL, formula TEXT NOT NULL,
            dice TEXT NOT NULL, throws INTEGER NOT NULL, rerolled TEXT NOT NULL, moon_sets TEXT);
INSERT INTO "portents" VALUES(2,'Ash','Hyper Dimensional Mythrite Breastplate','[1, 2, 2, 3]',0,'[]',NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('elements','["Wood", "Fire", "Earth", "Metal", "Water"]');
INSERT INTO "settings" VALUES('must_learn','true');
INSERT INTO "settings" VALUES('house_rules','{"reroll_together": true}');
INSERT INTO "settings" VALUES('tables.wod','{"difficulty": {"crafting": 5}}');
CREATE UNIQUE INDEX tokens ON journal (token) WHERE token IS NOT NULL;
CREATE INDEX undoable ON journal (id) WHERE reversal IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('portents',3);
COMMIT;
