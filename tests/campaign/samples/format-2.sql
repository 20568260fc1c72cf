-- A campaign as format 2 wrote it. Never edit this: every later release must open it whole.
PRAGMA application_id = 1131570804;
PRAGMA user_version = 2;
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
            token TEXT, undone_by INTEGER, reversal TEXT, project INTEGER, secrets TEXT NOT NULL DEFAULT '[]');
INSERT INTO "journal" VALUES(1,'2027-01-02T03:44:17+00:00','new',NULL,'Started the campaign campaign.craftwise','["Book: book.txt, with 3 formulas to be learnt.", "Stock: 12 pieces.", "Columns read from party.csv: name, count, owner, cost, keep.", "Crafters: Ash, Bo, Cy.", "House rule reroll_together: false \u2192 true.", "Table wod.difficulty.crafting: 6 \u2192 5."]','[]','[["Hardened Leather Straps", "Ash", false, 0, 1], ["Iron Ingot", "Ash", false, 0, 3], ["Iron Plate", "Bo", false, 0, 1], ["Mythrite Lodestone", "Ash", false, 0, 1], ["Ruby", "Cy", false, 0, 2], ["Shotgun Barrel", "Bo", false, 0, 1], ["Shovel", "Bo", false, 0, 1], ["Spirit Coral", "Cy", false, 0, 1], ["Steam Elemental Heart", "Ash", false, 0, 1]]',NULL,NULL,NULL,NULL,'[]');
INSERT INTO "journal" VALUES(2,'2027-01-02T03:44:18+00:00','learn',NULL,'The party learnt Shovel','[]','[]','[]',NULL,NULL,'[["learnt", ["", "Shovel"], null]]',NULL,'[]');
INSERT INTO "journal" VALUES(3,'2027-01-02T03:44:19+00:00','learn','Ash','Ash learnt Hyper Dimensional Mythrite Breastplate and Ruby Ring','[]','[]','[]',NULL,NULL,'[["learnt", ["Ash", "Hyper Dimensional Mythrite Breastplate"], null], ["learnt", ["Ash", "Ruby Ring"], null]]',NULL,'[]');
INSERT INTO "journal" VALUES(4,'2027-01-02T03:44:19+00:00','feat','Bo','Bo gained +1 Water and +1 Capacity for Wood','["Feats now: +1 Water, +1 Capacity for Wood"]','[]','[]',NULL,NULL,'[["crafters", ["Bo"], {"name": "Bo", "adds": "[0, 0, 0, 0, 0]", "slots": "[0, 0, 0, 0, 0]"}]]',NULL,'[]');
INSERT INTO "journal" VALUES(5,'2027-01-02T03:44:19+00:00','add',NULL,'Added Odd Gem and Río Token ×2 to the party''s bag','["New: Odd Gem [3 Earth]."]','[]','[["Odd Gem", null, false, 0, 1], ["R\u00edo Token", null, false, 0, 2]]',NULL,NULL,'[["items", ["Odd Gem", "stock"], null], ["holdings", ["Odd Gem", "", false], null], ["holdings", ["R\u00edo Token", "", false], null]]',NULL,'[]');
INSERT INTO "journal" VALUES(6,'2027-01-02T03:44:20+00:00','craft','Ash','Ash made a Soulbound Shovel under Lunar (4 4 5, typed), spending Hardened Leather Straps, Iron Ingot and Iron Plate','[]','[[4, 4, 5]]','[["Hardened Leather Straps", "Ash", false, 1, 0], ["Iron Ingot", "Ash", false, 3, 2], ["Iron Plate", "Bo", false, 1, 0], ["Shovel", "Ash", true, 0, 1]]',NULL,NULL,'[["portents", [1], null], ["holdings", ["Hardened Leather Straps", "Ash", false], {"item": "Hardened Leather Straps", "owner": "Ash", "soulbound": 0, "count": 1, "keep": 0}], ["holdings", ["Iron Ingot", "Ash", false], {"item": "Iron Ingot", "owner": "Ash", "soulbound": 0, "count": 3, "keep": 0}], ["holdings", ["Iron Plate", "Bo", false], {"item": "Iron Plate", "owner": "Bo", "soulbound": 0, "count": 1, "keep": 0}], ["holdings", ["Shovel", "Ash", true], null], ["portents", [1], {"id": 1, "crafter": "Ash", "formula": "Shovel", "dice": "[4, 4, 5]", "throws": 0, "rerolled": "[]", "moon_sets": null}]]',NULL,'[]');
INSERT INTO "journal" VALUES(7,'2027-01-02T03:44:21+00:00','roll','Ash','Ash saved the portent 1 2 2 3 for Hyper Dimensional Mythrite Breastplate (typed, incense)','[]','[[1, 2, 2, 3]]','[]',NULL,NULL,'[["portents", [2], null]]',NULL,'[]');
INSERT INTO "journal" VALUES(8,'2027-01-02T03:44:21+00:00','give',NULL,'The party gave Odd Gem to Cy','[]','[]','[["Odd Gem", null, false, 1, 0], ["Odd Gem", "Cy", false, 0, 1]]',NULL,9,NULL,NULL,'[]');
INSERT INTO "journal" VALUES(9,'2027-01-02T03:44:21+00:00','undo',NULL,'Undid #8: The party gave Odd Gem to Cy','[]','[]','[["Odd Gem", null, false, 0, 1], ["Odd Gem", "Cy", false, 1, 0]]',NULL,NULL,NULL,NULL,'[]');
INSERT INTO "journal" VALUES(10,'2027-01-02T03:44:22+00:00','break','Bo','Bo broke down Shovel','[]','[]','[["Iron Ingot", "Bo", false, 0, 1], ["Iron Plate", "Bo", false, 0, 1], ["Oak Rod", "Bo", false, 0, 1], ["Shovel", "Bo", false, 1, 0]]',NULL,NULL,'[["holdings", ["Shovel", "Bo", false], {"item": "Shovel", "owner": "Bo", "soulbound": 0, "count": 1, "keep": 0}], ["holdings", ["Iron Ingot", "Bo", false], null], ["holdings", ["Iron Plate", "Bo", false], null], ["holdings", ["Oak Rod", "Bo", false], null]]',NULL,'[]');
INSERT INTO "journal" VALUES(11,'2027-01-02T03:44:22+00:00','roll','Bo','Bo saved the portent 1 2 3 for Shovel (rolled with seed 4)','[]','[[1, 2, 3]]','[]',NULL,NULL,NULL,NULL,'[]');
INSERT INTO "journal" VALUES(12,'2027-01-02T03:44:22+00:00','craft','Bo','Bo made Shovel under Ones (1 2 3), spending Iron Ingot and Iron Plate','[]','[[1, 2, 3]]','[["Iron Ingot", "Bo", false, 1, 0], ["Iron Plate", "Bo", false, 1, 0], ["Shovel", "Bo", false, 0, 1]]',NULL,NULL,'[["portents", [3], null], ["holdings", ["Iron Ingot", "Bo", false], {"item": "Iron Ingot", "owner": "Bo", "soulbound": 0, "count": 1, "keep": 0}], ["holdings", ["Iron Plate", "Bo", false], {"item": "Iron Plate", "owner": "Bo", "soulbound": 0, "count": 1, "keep": 0}], ["holdings", ["Shovel", "Bo", false], null], ["portents", [3], {"id": 3, "crafter": "Bo", "formula": "Shovel", "dice": "[1, 2, 3]", "throws": 1, "rerolled": "[]", "moon_sets": null}]]',NULL,'[]');
INSERT INTO "journal" VALUES(13,'2027-01-02T03:44:23+00:00','project',NULL,'Started the project ring (artifact)','[]','[]','[]',NULL,NULL,'[["projects", [1], null], ["progress", [1], null]]',1,'[]');
INSERT INTO "journal" VALUES(14,'2027-01-02T03:44:24+00:00','turn',NULL,'ring: Ayla: Ring, theory at difficulty 3: 1 2 2 2 2 2 2 2 2 2 (typed), 0 successes','["Ayla begins Ring: 420 successes.", "A botch on Ring."]','[[1, 2, 2, 2, 2, 2, 2, 2, 2, 2]]','[]',NULL,NULL,'[["progress", [1], {"project": 1, "state": "{\"runs\":[[0,1,0,0,0]],\"now\":0,\"clocks\":[0],\"works\":{},\"supplied\":[],\"tools\":[],\"arriving\":{},\"recent\":{},\"known\":[]}", "turns": 0, "rolls": 0, "clock": 0.0, "over": 0}]]',1,'["The design of Ring now has a hidden flaw."]');
INSERT INTO "journal" VALUES(15,'2027-01-02T03:44:24+00:00','turn',NULL,'ring: Ayla: Ring, theory at difficulty 3, for 10 intervals: 7 7 7 7 7 7 7 7 2 2 (typed), 8 successes','["The design of Ring reveals a component: Ring part 1."]','[[7, 7, 7, 7, 7, 7, 7, 7, 2, 2]]','[]',NULL,NULL,'[["progress", [1], {"project": 1, "state": "{\"runs\":[[0,1,0,0,0]],\"now\":1,\"clocks\":[1],\"works\":{\"0\":{\"practice\":0,\"progress\":0,\"bonus_rolls\":0,\"flaws\":1}},\"supplied\":[],\"tools\":[],\"arriving\":{},\"recent\":{\"0\":{}},\"known\":[]}", "turns": 1, "rolls": 1, "clock": 1.0, "over": 0}]]',1,'[]');
INSERT INTO "journal" VALUES(16,'2027-01-02T03:44:25+00:00','project',NULL,'Started the project gauss-pistol (overseer)','[]','[]','[]',NULL,NULL,'[["projects", [2], null], ["progress", [2], null]]',2,'[]');
INSERT INTO "journal" VALUES(17,'2027-01-02T03:44:25+00:00','downtime',NULL,'gauss-pistol: a downtime of 0.1 days, with 1 roll','["Buy the blueprint of Gauss Pistol for 1 point", "Bought the blueprint of Gauss Pistol.", "Study the blueprint of Gauss Pistol for an hour: 3 10 2 5 2 8 8 8 7 4 2 8 1 7 7 (rolled with seed 1), 7 successes", "The blueprint of Gauss Pistol is read.", "Buy the materials of Gauss Pistol for E+33", "Bought the materials of Gauss Pistol."]','[[3, 10, 2, 5, 2, 8, 8, 8, 7, 4, 2, 8, 1, 7, 7]]','[]',NULL,NULL,'[["progress", [2], {"project": 2, "state": "{\"steps\":[{\"action\":\"blueprint\",\"items\":{\"Gauss Pistol\":1},\"times\":1},{\"action\":\"read\",\"items\":{\"Gauss Pistol\":1},\"times\":1},{\"action\":\"make\",\"items\":{\"Gauss Pistol\":1},\"times\":1}],\"at\":0,\"made\":0,\"work\":{\"phase\":\"start\",\"successes\":0,\"ones\":0,\"rolls\":0,\"penalty\":0},\"held\":{\"items\":{},\"blueprints\":{}},\"hours\":0,\"spent\":{\"in_e\":0,\"points\":0}}", "turns": 0, "rolls": 0, "clock": 0.0, "over": 0}], ["saved_rolls", ["gauss-pistol", 0], {"project": "gauss-pistol", "roll": 0, "turns": 1, "turn": "study", "intervals": 1, "faces": "[3, 10, 2, 5, 2, 8, 8, 8, 7, 4, 2, 8, 1, 7, 7]", "throws": 1}]]',2,'[]');
INSERT INTO "journal" VALUES(18,'2027-01-02T03:44:26+00:00','project',NULL,'Started the project hearthstone-amulet (stages)','[]','[]','[]',NULL,NULL,'[["projects", [3], null], ["progress", [3], null]]',3,'[]');
INSERT INTO "journal" VALUES(19,'2027-01-02T03:44:26+00:00','downtime',NULL,'hearthstone-amulet: a downtime of 21 days, with 6 rolls','["Insight, day 7: Geomancer rolls Intelligence + Ability at difficulty 2, helped by Apprentice: 3 10 2 5 2 8 8 8 7 4 (rolled with seed 1), 6 successes", "Insight: +4, now 4 of 25.", "Design, day 7: Jeweller rolls Intelligence + Craft at difficulty 2: 2 8 1 7 7 10 1 8 (rolled with seed 1), 6 successes", "Design: +4, now 4 of 25.", "Insight, day 14: Geomancer rolls Intelligence + Ability at difficulty 2, helped by Apprentice: 5 4 10 2 6 1 1 1 9 1 (rolled with seed 1), 3 successes", "Insight: +1, now 5 of 25.", "Design, day 14: Jeweller rolls Intelligence + Craft at difficulty 2: 7 4 7 1 9 4 8 8 (rolled with seed 1), 5 successes", "Design: +3, now 5 of 25. It cannot pass Insight; the rest is lost.", "Insight, day 21: Geomancer rolls Intelligence + Ability at difficulty 2, helped by Apprentice: 9 4 6 4 4 8 5 1 7 9 (rolled with seed 1), 4 successes", "Insight: +2, now 7 of 25.", "Design, day 21: Jeweller rolls Intelligence + Craft at difficulty 2: 2 3 5 2 6 9 7 9 (rolled with seed 1), 3 successes", "Design: +1, now 6 of 25."]','[[3, 10, 2, 5, 2, 8, 8, 8, 7, 4], [2, 8, 1, 7, 7, 10, 1, 8], [5, 4, 10, 2, 6, 1, 1, 1, 9, 1], [7, 4, 7, 1, 9, 4, 8, 8], [9, 4, 6, 4, 4, 8, 5, 1, 7, 9], [2, 3, 5, 2, 6, 9, 7, 9]]','[]',NULL,NULL,'[["progress", [3], {"project": 3, "state": "{\"tracks\":{\"insight\":{\"staff\":[\"Geomancer\",\"Apprentice\"],\"progress\":0,\"rolls\":0,\"setbacks\":0,\"at_work\":[\"Geomancer\",\"Apprentice\"],\"due\":7.0},\"design\":{\"staff\":[\"Jeweller\",\"Geomancer\",\"Apprentice\"],\"progress\":0,\"rolls\":0,\"setbacks\":0,\"at_work\":[\"Jeweller\"],\"due\":7.0},\"prototyping\":{\"staff\":[\"Jeweller\",\"Apprentice\"],\"progress\":0,\"rolls\":0,\"setbacks\":0,\"at_work\":[],\"due\":null},\"production\":{\"staff\":[\"Jeweller\",\"Apprentice\"],\"progress\":0,\"rolls\":0,\"setbacks\":0,\"at_work\":[],\"due\":null},\"calibration\":{\"staff\":[\"Geomancer\",\"Jeweller\",\"Apprentice\"],\"progress\":0,\"rolls\":0,\"setbacks\":0,\"at_work\":[],\"due\":null}},\"day\":0.0,\"ticked\":[]}", "turns": 0, "rolls": 0, "clock": 0.0, "over": 0}], ["saved_rolls", ["hearthstone-amulet", 0], {"project": "hearthstone-amulet", "roll": 0, "turns": 0, "turn": "insight", "intervals": 1, "faces": "[3, 10, 2, 5, 2, 8, 8, 8, 7, 4]", "throws": 1}], ["saved_rolls", ["hearthstone-amulet", 1], {"project": "hearthstone-amulet", "roll": 1, "turns": 1, "turn": "design", "intervals": 1, "faces": "[2, 8, 1, 7, 7, 10, 1, 8]", "throws": 1}], ["saved_rolls", ["hearthstone-amulet", 2], {"project": "hearthstone-amulet", "roll": 2, "turns": 2, "turn": "insight", "intervals": 1, "faces": "[5, 4, 10, 2, 6, 1, 1, 1, 9, 1]", "throws": 1}], ["saved_rolls", ["hearthstone-amulet", 3], {"project": "hearthstone-amulet", "roll": 3, "turns": 3, "turn": "design", "intervals": 1, "faces": "[7, 4, 7, 1, 9, 4, 8, 8]", "throws": 1}], ["saved_rolls", ["hearthstone-amulet", 4], {"project": "hearthstone-amulet", "roll": 4, "turns": 4, "turn": "insight", "intervals": 1, "faces": "[9, 4, 6, 4, 4, 8, 5, 1, 7, 9]", "throws": 1}], ["saved_rolls", ["hearthstone-amulet", 5], {"project": "hearthstone-amulet", "roll": 5, "turns": 5, "turn": "design", "intervals": 1, "faces": "[2, 3, 5, 2, 6, 9, 7, 9]", "throws": 1}]]',3,'[]');
INSERT INTO "journal" VALUES(20,'2027-01-02T03:44:27+00:00','project',NULL,'Started the project katana (wod)','[]','[]','[]',NULL,NULL,'[["projects", [4], null], ["progress", [4], null]]',4,'[]');
INSERT INTO "journal" VALUES(21,'2027-01-02T03:44:27+00:00','turn',NULL,'katana: Blueprinting: Intelligence + Crafts: 3 10 2 5 2 8 8 8 7 (rolled with seed 1), 5 successes','[]','[[3, 10, 2, 5, 2, 8, 8, 8, 7]]','[]',NULL,NULL,'[["progress", [4], {"project": 4, "state": "{\"stage\":\"blueprint\",\"day\":0,\"successes\":0,\"willpower_spent\":0,\"upgrade_rolls\":0,\"upgrades\":[]}", "turns": 0, "rolls": 0, "clock": 0.0, "over": 0}], ["saved_rolls", ["katana", 0], {"project": "katana", "roll": 0, "turns": 0, "turn": "roll", "intervals": 1, "faces": "[3, 10, 2, 5, 2, 8, 8, 8, 7]", "throws": 1}]]',4,'[]');
INSERT INTO "journal" VALUES(22,'2027-01-02T03:44:27+00:00','turn',NULL,'katana: Blueprinting: Intelligence + Crafts: 1 2 2 6 3 5 5 10 4 (rolled with seed 2), 0 successes','[]','[[1, 2, 2, 6, 3, 5, 5, 10, 4]]','[]',NULL,23,NULL,4,'[]');
INSERT INTO "journal" VALUES(23,'2027-01-02T03:44:28+00:00','undo',NULL,'Undid #22: katana: Blueprinting: Intelligence + Crafts: 1 2 2 6 3 5 5 10 4 (rolled with seed 2), 0 successes','["Dice that Craftwise rolled stay saved."]','[]','[]',NULL,NULL,NULL,NULL,'[]');
CREATE TABLE learnt (crafter TEXT NOT NULL, formula TEXT NOT NULL, PRIMARY KEY (crafter, formula));
INSERT INTO "learnt" VALUES('','Shovel');
INSERT INTO "learnt" VALUES('Ash','Hyper Dimensional Mythrite Breastplate');
INSERT INTO "learnt" VALUES('Ash','Ruby Ring');
CREATE TABLE portents (
            id INTEGER PRIMARY KEY AUTOINCREMENT, crafter TEXT NOT NULL, formula TEXT NOT NULL,
            dice TEXT NOT NULL, throws INTEGER NOT NULL, rerolled TEXT NOT NULL, moon_sets TEXT);
INSERT INTO "portents" VALUES(2,'Ash','Hyper Dimensional Mythrite Breastplate','[1, 2, 2, 3]',0,'[]',NULL);
CREATE TABLE progress (
            project INTEGER PRIMARY KEY, state TEXT NOT NULL, turns INTEGER NOT NULL, rolls INTEGER NOT NULL,
            clock REAL NOT NULL, over INTEGER NOT NULL);
INSERT INTO "progress" VALUES(1,'{"runs":[[0,1,0,0,0]],"now":11,"clocks":[11],"works":{"0":{"practice":0,"progress":50,"bonus_rolls":0,"flaws":1}},"supplied":[],"tools":[],"arriving":{},"recent":{"0":{}},"known":[]}',2,2,11.0,0);
INSERT INTO "progress" VALUES(2,'{"steps":[{"action":"blueprint","items":{"Gauss Pistol":1},"times":1},{"action":"read","items":{"Gauss Pistol":1},"times":1},{"action":"make","items":{"Gauss Pistol":1},"times":1}],"at":2,"made":0,"work":{"phase":"rolling","successes":0,"ones":0,"rolls":0,"penalty":0},"held":{"items":{},"blueprints":{"Gauss Pistol":"read"}},"hours":1,"spent":{"in_e":1,"points":34}}',3,1,0.1,0);
INSERT INTO "progress" VALUES(3,'{"tracks":{"insight":{"staff":["Geomancer","Apprentice"],"progress":7,"rolls":3,"setbacks":0,"at_work":["Geomancer","Apprentice"],"due":28.0},"design":{"staff":["Jeweller","Geomancer","Apprentice"],"progress":6,"rolls":3,"setbacks":0,"at_work":["Jeweller"],"due":28.0},"prototyping":{"staff":["Jeweller","Apprentice"],"progress":0,"rolls":0,"setbacks":0,"at_work":[],"due":null},"production":{"staff":["Jeweller","Apprentice"],"progress":0,"rolls":0,"setbacks":0,"at_work":[],"due":null},"calibration":{"staff":["Geomancer","Jeweller","Apprentice"],"progress":0,"rolls":0,"setbacks":0,"at_work":[],"due":null}},"day":21.0,"ticked":[]}',6,6,21.0,0);
INSERT INTO "progress" VALUES(4,'{"stage":"blueprint","day":1,"successes":5,"willpower_spent":0,"upgrade_rolls":0,"upgrades":[]}',1,1,1.0,0);
CREATE TABLE projects (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, game TEXT NOT NULL, file TEXT NOT NULL,
            tables TEXT NOT NULL, house_rules TEXT NOT NULL);
INSERT INTO "projects" VALUES(1,'ring','artifact','{"make": {"Ring": 1}, "crew": [{"name": "Ayla", "kind": "Solar", "intelligence": 5, "craft": 5, "lore": 5, "occult": 5, "workshop": "Master"}], "artifacts": {"Ring": {"rating": 1}}}','{}','{}');
INSERT INTO "projects" VALUES(2,'gauss-pistol','overseer','{"want": {"Gauss Pistol": 1}, "character": {"intelligence": 7, "resolve": 4, "science": 6, "crafts": {"ranged": 6}, "specialties": {"science": ["Classical Physics", "Energetics"]}}, "items": {"Gauss Pistol": {"price": "D+100", "craft": "ranged", "specialties": ["Energetics"]}}}','{}','{}');
INSERT INTO "projects" VALUES(3,'hearthstone-amulet','stages','{"project": {"preset": "Hearthstone Amulet"}, "crew": [{"name": "Jeweller", "intelligence": 4, "perception": 4, "dexterity": 4, "craft": 4, "ability": 2}, {"name": "Geomancer", "intelligence": 4, "perception": 3, "dexterity": 2, "craft": 0, "ability": 5}, {"name": "Apprentice", "intelligence": 3, "perception": 3, "dexterity": 3, "craft": 2, "ability": 1}]}','{}','{}');
INSERT INTO "projects" VALUES(4,'katana','wod','{"artisan": {"intelligence": 3, "dexterity": 3, "perception": 3, "crafts": 4, "workshop": 2}, "item": {"name": "Katana", "kind": "melee", "complexity": 1, "difficulty": 6, "damage": 3, "damage_type": "lethal", "effects": 1}, "upgrade": {"goal": ["damage"]}}','{"difficulty": {"crafting": 5}}','{}');
CREATE TABLE saved_rolls (
            project TEXT NOT NULL, roll INTEGER NOT NULL, turns INTEGER NOT NULL, turn TEXT NOT NULL,
            intervals INTEGER NOT NULL, faces TEXT NOT NULL, throws INTEGER NOT NULL,
            PRIMARY KEY (project, roll));
INSERT INTO "saved_rolls" VALUES('katana',1,1,'roll',1,'[1, 2, 2, 6, 3, 5, 5, 10, 4]',1);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('elements','["Wood", "Fire", "Earth", "Metal", "Water"]');
INSERT INTO "settings" VALUES('must_learn','true');
INSERT INTO "settings" VALUES('house_rules','{"reroll_together": true}');
INSERT INTO "settings" VALUES('tables.wod','{"difficulty": {"crafting": 5}}');
CREATE UNIQUE INDEX tokens ON journal (token) WHERE token IS NOT NULL;
CREATE INDEX undoable ON journal (id) WHERE reversal IS NOT NULL;
CREATE INDEX by_project ON journal (project) WHERE project IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('portents',3);
INSERT INTO "sqlite_sequence" VALUES('projects',4);
COMMIT;
