BEGIN TRANSACTION;
CREATE TABLE additions (
	proposal_id INTEGER NOT NULL, 
	edit_id INTEGER NOT NULL, 
	reverted DATETIME, 
	undone DATETIME, 
	PRIMARY KEY (proposal_id), 
	FOREIGN KEY(proposal_id) REFERENCES proposals (id), 
	FOREIGN KEY(edit_id) REFERENCES edits (id)
);
INSERT INTO "additions" VALUES(1,1,NULL,NULL);
INSERT INTO "additions" VALUES(2,1,'2027-01-02 15:10:56.612303',NULL);
INSERT INTO "additions" VALUES(11,2,NULL,'2027-01-02 15:10:51.828184');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0007');
CREATE TABLE batches (
	id VARCHAR(32) NOT NULL, 
	wiki VARCHAR(255) NOT NULL, 
	undoes VARCHAR(32), 
	host VARCHAR(255) NOT NULL, 
	pid INTEGER NOT NULL, 
	started DATETIME NOT NULL, 
	alive_until DATETIME NOT NULL, 
	ending TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "batches" VALUES('6ada088f287a','http://127.0.0.1:38481/w/api.php',NULL,'laptop',3333,'2027-01-02 15:10:45.596380','2027-01-02 15:11:45.596392','finished');
INSERT INTO "batches" VALUES('954461a97127','http://127.0.0.1:38481/w/api.php',NULL,'laptop',3376,'2027-01-02 15:10:46.497217','2027-01-02 15:11:46.497225','finished');
INSERT INTO "batches" VALUES('e0f4c0e421fb','http://127.0.0.1:38481/w/api.php','954461a97127','laptop',3446,'2027-01-02 15:10:51.710666','2027-01-02 15:11:51.710674','finished');
INSERT INTO "batches" VALUES('3bd0feee6e4e','http://127.0.0.1:38481/w/api.php',NULL,'laptop',3592,'2027-01-02 15:10:56.568465','2027-01-02 15:11:56.568476',NULL);
CREATE TABLE bodies (
	proposal_id INTEGER NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (proposal_id), 
	FOREIGN KEY(proposal_id) REFERENCES proposals (id)
);
INSERT INTO "bodies" VALUES(1,'{"task":"borders","subject":{"id":"Q11","label":"Arden","point":[10.0,50.0]},"target":{"id":"Q12","label":"Brill","point":[10.0,51.0]},"statement":"Q11$00000047-0000-0000-0000-000000000000","directions":["north"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Arden","revision":1,"sentence":"It borders Brill to the north and Corvia to the east.","spans":[{"start":11,"end":16,"kind":"place"},{"start":24,"end":29,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["north"],"checks":[{"premise":"Alba borders Bern to the north and Cork to the east.","hypothesis":"Alba still borders Bern to the north.","entailment":0.94,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":0.0,"basis":"coordinates","off":0.0,"direction":"north","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[0.0]}}');
INSERT INTO "bodies" VALUES(2,'{"task":"borders","subject":{"id":"Q11","label":"Arden","point":[10.0,50.0]},"target":{"id":"Q13","label":"Corvia","point":[11.0,50.0]},"statement":"Q11$00000047-0000-0000-0000-000000000001","directions":["east"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Arden","revision":1,"sentence":"It borders Brill to the north and Corvia to the east.","spans":[{"start":34,"end":40,"kind":"place"},{"start":48,"end":52,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["east"],"checks":[{"premise":"Alba borders Bern to the north and Cork to the east.","hypothesis":"Alba still borders Cork to the east.","entailment":0.91,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"sentence","site":"enwiki","title":"Corvia","revision":3,"sentence":"It borders Arden to the west.","spans":[{"start":11,"end":16,"kind":"place"},{"start":24,"end":28,"kind":"direction"}],"side":"neighbour","section":"","wording":"borders","directions":["east"],"checks":[{"premise":"Alba borders Bern to the west.","hypothesis":"Alba still borders Bern to the west.","entailment":0.94,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"agrees"},{"kind":"geometry","degrees":90.0,"basis":"coordinates","off":0.0,"direction":"east","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[90.0]}}');
INSERT INTO "bodies" VALUES(3,'{"task":"borders","subject":{"id":"Q12","label":"Brill","point":[10.0,51.0]},"target":{"id":"Q11","label":"Arden","point":[10.0,50.0]},"statement":"Q12$00000047-0000-0000-0000-000000000000","directions":["south"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Arden","revision":1,"sentence":"It borders Brill to the north and Corvia to the east.","spans":[{"start":11,"end":16,"kind":"place"},{"start":24,"end":29,"kind":"direction"}],"side":"neighbour","section":"","wording":"borders","directions":["south"],"checks":[{"premise":"Alba borders Bern to the north and Cork to the east.","hypothesis":"Alba still borders Bern to the north.","entailment":0.94,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":180.0,"basis":"coordinates","off":0.0,"direction":"south","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[180.0]}}');
INSERT INTO "bodies" VALUES(4,'{"task":"borders","subject":{"id":"Q13","label":"Corvia","point":[11.0,50.0]},"target":{"id":"Q11","label":"Arden","point":[10.0,50.0]},"statement":"Q13$00000047-0000-0000-0000-000000000000","directions":["west"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Corvia","revision":3,"sentence":"It borders Arden to the west.","spans":[{"start":11,"end":16,"kind":"place"},{"start":24,"end":28,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["west"],"checks":[{"premise":"Alba borders Bern to the west.","hypothesis":"Alba still borders Bern to the west.","entailment":0.94,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"sentence","site":"enwiki","title":"Arden","revision":1,"sentence":"It borders Brill to the north and Corvia to the east.","spans":[{"start":34,"end":40,"kind":"place"},{"start":48,"end":52,"kind":"direction"}],"side":"neighbour","section":"","wording":"borders","directions":["west"],"checks":[{"premise":"Alba borders Bern to the north and Cork to the east.","hypothesis":"Alba still borders Cork to the east.","entailment":0.91,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"agrees"},{"kind":"geometry","degrees":270.0,"basis":"coordinates","off":0.0,"direction":"west","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[270.0]}}');
INSERT INTO "bodies" VALUES(5,'{"task":"borders","subject":{"id":"Q14","label":"Dray","point":[10.0,52.0]},"target":{"id":"Q12","label":"Brill","point":[10.0,51.0]},"statement":"Q14$00000047-0000-0000-0000-000000000000","directions":["south"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Dray","revision":4,"sentence":"It borders Brill to the south.","spans":[{"start":11,"end":16,"kind":"place"},{"start":24,"end":29,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["south"],"checks":[{"premise":"Alba borders Bern to the south.","hypothesis":"Alba still borders Bern to the south.","entailment":0.94,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":180.0,"basis":"coordinates","off":0.0,"direction":"south","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[180.0]},"gaps":[{"lack":"has no statement back","place":{"id":"Q12","label":"Brill"}}]}');
INSERT INTO "bodies" VALUES(6,'{"task":"borders","subject":{"id":"Q15","label":"Fenn","point":[11.0,51.0]},"target":{"id":"Q12","label":"Brill","point":[10.0,51.0]},"statement":"Q15$00000047-0000-0000-0000-000000000000","directions":["west"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Fenn","revision":5,"sentence":"It borders Brill to the west and Corvia to the south and Dray to the northwest.","spans":[{"start":11,"end":16,"kind":"place"},{"start":24,"end":28,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["west"],"checks":[{"premise":"Alba borders Bern to the west and Cork to the south and Dover to the northwest.","hypothesis":"Alba still borders Bern to the west.","entailment":0.94,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":270.0,"basis":"coordinates","off":0.0,"direction":"west","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[270.0]},"gaps":[{"lack":"has no statement back","place":{"id":"Q12","label":"Brill"}}]}');
INSERT INTO "bodies" VALUES(7,'{"task":"borders","subject":{"id":"Q15","label":"Fenn","point":[11.0,51.0]},"target":{"id":"Q13","label":"Corvia","point":[11.0,50.0]},"statement":"Q15$00000047-0000-0000-0000-000000000001","directions":["south"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Fenn","revision":5,"sentence":"It borders Brill to the west and Corvia to the south and Dray to the northwest.","spans":[{"start":33,"end":39,"kind":"place"},{"start":47,"end":52,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["south"],"checks":[{"premise":"Alba borders Bern to the west and Cork to the south and Dover to the northwest.","hypothesis":"Alba still borders Cork to the south.","entailment":0.91,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":180.0,"basis":"coordinates","off":0.0,"direction":"south","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[180.0]},"gaps":[{"lack":"has no statement back","place":{"id":"Q13","label":"Corvia"}}]}');
INSERT INTO "bodies" VALUES(8,'{"task":"borders","subject":{"id":"Q15","label":"Fenn","point":[11.0,51.0]},"target":{"id":"Q14","label":"Dray","point":[10.0,52.0]},"statement":"Q15$00000047-0000-0000-0000-000000000002","directions":["northwest"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Fenn","revision":5,"sentence":"It borders Brill to the west and Corvia to the south and Dray to the northwest.","spans":[{"start":57,"end":61,"kind":"place"},{"start":69,"end":78,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["northwest"],"checks":[{"premise":"Alba borders Bern to the west and Cork to the south and Dover to the northwest.","hypothesis":"Alba still borders Dover to the northwest.","entailment":0.91,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":328.1,"basis":"coordinates","off":13.1,"direction":"northwest","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[328.1]},"gaps":[{"lack":"has no statement back","place":{"id":"Q14","label":"Dray"}}]}');
INSERT INTO "bodies" VALUES(9,'{"task":"borders","subject":{"id":"Q16","label":"Gault","point":[21.0,51.0]},"target":{"id":"Q18","label":"Isk","point":[12.0,51.0]},"statement":"Q16$00000047-0000-0000-0000-000000000000","directions":["west"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Gault","revision":6,"sentence":"It borders Isk to the west and Jura to the east.","spans":[{"start":11,"end":14,"kind":"place"},{"start":22,"end":26,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["west"],"checks":[{"premise":"Alba borders Bern to the west and Cork to the east.","hypothesis":"Alba still borders Bern to the west.","entailment":0.95,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":270.0,"basis":"coordinates","off":0.0,"direction":"west","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[270.0]},"gaps":[{"lack":"has no statement back","place":{"id":"Q18","label":"Isk"}}]}');
INSERT INTO "bodies" VALUES(10,'{"task":"borders","subject":{"id":"Q16","label":"Gault","point":[21.0,51.0]},"target":{"id":"Q19","label":"Jura","point":[22.0,51.0]},"statement":"Q16$00000047-0000-0000-0000-000000000001","directions":["east"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Gault","revision":6,"sentence":"It borders Isk to the west and Jura to the east.","spans":[{"start":31,"end":35,"kind":"place"},{"start":43,"end":47,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["east"],"checks":[{"premise":"Alba borders Bern to the west and Cork to the east.","hypothesis":"Alba still borders Cork to the east.","entailment":0.9,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":90.0,"basis":"coordinates","off":0.0,"direction":"east","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[90.0]},"gaps":[{"lack":"has no statement back","place":{"id":"Q19","label":"Jura"}}]}');
INSERT INTO "bodies" VALUES(11,'{"task":"borders","subject":{"id":"Q17","label":"Holm","point":[23.0,51.0]},"target":{"id":"Q19","label":"Jura","point":[22.0,51.0]},"statement":"Q17$00000047-0000-0000-0000-000000000000","directions":["west"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Holm","revision":7,"sentence":"It borders Jura to the west.","spans":[{"start":11,"end":15,"kind":"place"},{"start":23,"end":27,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["west"],"checks":[{"premise":"Alba borders Bern to the west.","hypothesis":"Alba still borders Bern to the west.","entailment":0.94,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":270.0,"basis":"coordinates","off":0.0,"direction":"west","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[270.0]},"gaps":[{"lack":"has no statement back","place":{"id":"Q19","label":"Jura"}}]}');
INSERT INTO "bodies" VALUES(12,'{"task":"borders","subject":{"id":"Q15","label":"Fenn","point":[11.0,51.0]},"target":{"id":"Q18","label":"Isk","point":[12.0,51.0]},"statement":"Q15$00000047-0000-0000-0000-000000000003","skipped":["no direction is stated",""],"reader":1,"survey":{"basis":"coordinates","neighbour":[90.0]},"searched":[{"site":"enwiki","title":"Fenn","sections":[""]},{"site":"enwiki","title":"Isk"}],"gaps":[{"lack":"has no statement back","place":{"id":"Q18","label":"Isk"}}]}');
INSERT INTO "bodies" VALUES(13,'{"task":"borders","subject":{"id":"Q15","label":"Fenn","point":[11.0,51.0]},"target":{"id":"Q19","label":"Jura","point":[22.0,51.0]},"statement":"Q15$00000047-0000-0000-0000-000000000004","skipped":["no direction is stated",""],"reader":1,"survey":{"basis":"coordinates","neighbour":[90.0]},"searched":[{"site":"enwiki","title":"Fenn","sections":[""]},{"site":"enwiki","title":"Jura"}],"gaps":[{"lack":"has no statement back","place":{"id":"Q19","label":"Jura"}}]}');
CREATE TABLE clearances (
	proposal_id INTEGER NOT NULL, 
	statement VARCHAR(255) NOT NULL, 
	revision BIGINT NOT NULL, 
	gap VARCHAR(100) NOT NULL, 
	PRIMARY KEY (proposal_id), 
	FOREIGN KEY(proposal_id) REFERENCES proposals (id)
);
INSERT INTO "clearances" VALUES(1,'Q11$00000047-0000-0000-0000-000000000000',14,'');
INSERT INTO "clearances" VALUES(2,'Q11$00000047-0000-0000-0000-000000000001',14,'');
INSERT INTO "clearances" VALUES(5,'Q14$00000047-0000-0000-0000-000000000000',17,'');
INSERT INTO "clearances" VALUES(11,'Q17$00000047-0000-0000-0000-000000000000',20,'');
CREATE TABLE edits (
	id INTEGER NOT NULL, 
	batch_id VARCHAR(32) NOT NULL, 
	wiki VARCHAR(255) NOT NULL, 
	item VARCHAR(32) NOT NULL, 
	purpose VARCHAR(8) NOT NULL, 
	stage VARCHAR(16) NOT NULL, 
	sent DATETIME NOT NULL, 
	revision BIGINT, 
	watched BIGINT, 
	body TEXT NOT NULL, trial BOOLEAN DEFAULT '0' NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(batch_id) REFERENCES batches (id)
);
INSERT INTO "edits" VALUES(1,'6ada088f287a','http://127.0.0.1:38481/w/api.php','Q11','add','done','2027-01-02 15:10:45.749411',23,25,'{"batch":"6ada088f287a","purpose":"add","item":"Q11","page":14,"base":14,"steps":[{"proposal":1,"statement":"Q11$00000047-0000-0000-0000-000000000000","before":{"mainsnak":{"snaktype":"value","property":"P47","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":12,"id":"Q12"}},"hash":"97ba894b1b6d4a4fc2e8c37730f1528694c0a2d7","datatype":"wikibase-item"},"type":"statement","id":"Q11$00000047-0000-0000-0000-000000000000","rank":"normal"},"after":{"mainsnak":{"snaktype":"value","property":"P47","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":12,"id":"Q12"}},"hash":"97ba894b1b6d4a4fc2e8c37730f1528694c0a2d7","datatype":"wikibase-item"},"type":"statement","id":"Q11$00000047-0000-0000-0000-000000000000","rank":"normal","qualifiers":{"P654":[{"snaktype":"value","property":"P654","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":659,"id":"Q659"}}}]},"qualifiers-order":["P654"],"references":[{"snaks":{"P143":[{"snaktype":"value","property":"P143","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":328,"id":"Q328"}}}],"P4656":[{"snaktype":"value","property":"P4656","datavalue":{"type":"string","value":"http://127.0.0.1:40533/w/index.php?title=Arden&oldid=1"}}],"P813":[{"snaktype":"value","property":"P813","datavalue":{"type":"time","value":{"time":"+2027-01-02T00:00:00Z","precision":11,"calendarmodel":"http://www.wikidata.org/entity/Q1985727","timezone":0,"before":0,"after":0}}}]},"snaks-order":["P143","P4656","P813"]}]}},{"proposal":2,"statement":"Q11$00000047-0000-0000-0000-000000000001","before":{"mainsnak":{"snaktype":"value","property":"P47","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":13,"id":"Q13"}},"hash":"9bb2976193d3d78fad91afcfe11357dd651b6d9f","datatype":"wikibase-item"},"type":"statement","id":"Q11$00000047-0000-0000-0000-000000000001","rank":"normal"},"after":{"mainsnak":{"snaktype":"value","property":"P47","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":13,"id":"Q13"}},"hash":"9bb2976193d3d78fad91afcfe11357dd651b6d9f","datatype":"wikibase-item"},"type":"statement","id":"Q11$00000047-0000-0000-0000-000000000001","rank":"normal","qualifiers":{"P654":[{"snaktype":"value","property":"P654","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":684,"id":"Q684"}}}]},"qualifiers-order":["P654"],"references":[{"snaks":{"P143":[{"snaktype":"value","property":"P143","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":328,"id":"Q328"}}}],"P4656":[{"snaktype":"value","property":"P4656","datavalue":{"type":"string","value":"http://127.0.0.1:40533/w/index.php?title=Arden&oldid=1"}}],"P813":[{"snaktype":"value","property":"P813","datavalue":{"type":"time","value":{"time":"+2027-01-02T00:00:00Z","precision":11,"calendarmodel":"http://www.wikidata.org/entity/Q1985727","timezone":0,"before":0,"after":0}}}]},"snaks-order":["P143","P4656","P813"]}]}}],"summary":"Add [[Property:P654]] to [[Property:P47]]: [[Q12]] north; [[Q13]] east ([[:toolforge:editgroups/b/CB/6ada088f287a|details]])","account":"Borderbot","repairs":null,"damage":[],"piecewise":false,"partial":false,"id":1,"stage":"saved","revision":23,"sent":"2027-01-02T15:10:45.749411"}',1);
INSERT INTO "edits" VALUES(2,'954461a97127','http://127.0.0.1:38481/w/api.php','Q17','add','done','2027-01-02 15:10:46.640575',24,24,'{"batch":"954461a97127","purpose":"add","item":"Q17","page":20,"base":20,"steps":[{"proposal":11,"statement":"Q17$00000047-0000-0000-0000-000000000000","before":{"mainsnak":{"snaktype":"value","property":"P47","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":19,"id":"Q19"}},"hash":"8be51cf67d567c0276883e6e42b0aaa9f6dd3c9b","datatype":"wikibase-item"},"type":"statement","id":"Q17$00000047-0000-0000-0000-000000000000","rank":"normal"},"after":{"mainsnak":{"snaktype":"value","property":"P47","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":19,"id":"Q19"}},"hash":"8be51cf67d567c0276883e6e42b0aaa9f6dd3c9b","datatype":"wikibase-item"},"type":"statement","id":"Q17$00000047-0000-0000-0000-000000000000","rank":"normal","qualifiers":{"P654":[{"snaktype":"value","property":"P654","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":679,"id":"Q679"}}}]},"qualifiers-order":["P654"],"references":[{"snaks":{"P143":[{"snaktype":"value","property":"P143","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":328,"id":"Q328"}}}],"P4656":[{"snaktype":"value","property":"P4656","datavalue":{"type":"string","value":"http://127.0.0.1:40533/w/index.php?title=Holm&oldid=7"}}],"P813":[{"snaktype":"value","property":"P813","datavalue":{"type":"time","value":{"time":"+2027-01-02T00:00:00Z","precision":11,"calendarmodel":"http://www.wikidata.org/entity/Q1985727","timezone":0,"before":0,"after":0}}}]},"snaks-order":["P143","P4656","P813"]}]}}],"summary":"Add [[Property:P654]] to [[Property:P47]]: [[Q19]] west ([[:toolforge:editgroups/b/CB/954461a97127|details]])","account":"Borderbot","repairs":null,"damage":[],"piecewise":false,"partial":false,"id":2,"stage":"saved","revision":24,"sent":"2027-01-02T15:10:46.640575"}',1);
INSERT INTO "edits" VALUES(3,'e0f4c0e421fb','http://127.0.0.1:38481/w/api.php','Q17','undo','done','2027-01-02 15:10:51.799374',26,26,'{"batch":"e0f4c0e421fb","purpose":"undo","item":"Q17","page":20,"base":24,"steps":[{"proposal":11,"statement":"Q17$00000047-0000-0000-0000-000000000000","before":{"mainsnak":{"snaktype":"value","property":"P47","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":19,"id":"Q19"}},"hash":"8be51cf67d567c0276883e6e42b0aaa9f6dd3c9b","datatype":"wikibase-item"},"type":"statement","id":"Q17$00000047-0000-0000-0000-000000000000","rank":"normal","qualifiers":{"P654":[{"snaktype":"value","property":"P654","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":679,"id":"Q679"}},"hash":"0ec1d859d908143e2886dcc5b17e0fef96abb83b","datatype":"wikibase-item"}]},"qualifiers-order":["P654"],"references":[{"hash":"edd83b3b134ad929376f11b4c1739f657206d9e3","snaks":{"P143":[{"snaktype":"value","property":"P143","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":328,"id":"Q328"}},"hash":"40896b2187e3510fceb3cdb4816ffafbad5cf352","datatype":"wikibase-item"}],"P4656":[{"snaktype":"value","property":"P4656","datavalue":{"type":"string","value":"http://127.0.0.1:40533/w/index.php?title=Holm&oldid=7"},"hash":"f24cdf606b4bc328706135c924635d262a63844c","datatype":"url"}],"P813":[{"snaktype":"value","property":"P813","datavalue":{"type":"time","value":{"time":"+2027-01-02T00:00:00Z","precision":11,"calendarmodel":"http://www.wikidata.org/entity/Q1985727","timezone":0,"before":0,"after":0}},"hash":"894957ba2943976c665005d548dc8949cc2b7405","datatype":"time"}]},"snaks-order":["P143","P4656","P813"]}]},"after":{"mainsnak":{"snaktype":"value","property":"P47","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":19,"id":"Q19"}},"hash":"8be51cf67d567c0276883e6e42b0aaa9f6dd3c9b","datatype":"wikibase-item"},"type":"statement","id":"Q17$00000047-0000-0000-0000-000000000000","rank":"normal"}}],"summary":"Take back the addition of [[Property:P654]] to [[Property:P47]]: [[Q19]] west; undoes batch 954461a97127 ([[:toolforge:editgroups/b/CB/e0f4c0e421fb|details]])","account":"Borderbot","repairs":null,"damage":[],"piecewise":false,"partial":false,"id":3,"stage":"saved","revision":26,"sent":"2027-01-02T15:10:51.799374"}',0);
INSERT INTO "edits" VALUES(4,'3bd0feee6e4e','http://127.0.0.1:38481/w/api.php','Q14','add','sent','2027-01-02 15:10:56.735532',NULL,NULL,'{"batch":"3bd0feee6e4e","purpose":"add","item":"Q14","page":17,"base":17,"steps":[{"proposal":5,"statement":"Q14$00000047-0000-0000-0000-000000000000","before":{"mainsnak":{"snaktype":"value","property":"P47","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":12,"id":"Q12"}},"hash":"97ba894b1b6d4a4fc2e8c37730f1528694c0a2d7","datatype":"wikibase-item"},"type":"statement","id":"Q14$00000047-0000-0000-0000-000000000000","rank":"normal"},"after":{"mainsnak":{"snaktype":"value","property":"P47","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":12,"id":"Q12"}},"hash":"97ba894b1b6d4a4fc2e8c37730f1528694c0a2d7","datatype":"wikibase-item"},"type":"statement","id":"Q14$00000047-0000-0000-0000-000000000000","rank":"normal","qualifiers":{"P654":[{"snaktype":"value","property":"P654","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":667,"id":"Q667"}}}]},"qualifiers-order":["P654"],"references":[{"snaks":{"P143":[{"snaktype":"value","property":"P143","datavalue":{"type":"wikibase-entityid","value":{"entity-type":"item","numeric-id":328,"id":"Q328"}}}],"P4656":[{"snaktype":"value","property":"P4656","datavalue":{"type":"string","value":"http://127.0.0.1:40533/w/index.php?title=Dray&oldid=4"}}],"P813":[{"snaktype":"value","property":"P813","datavalue":{"type":"time","value":{"time":"+2027-01-02T00:00:00Z","precision":11,"calendarmodel":"http://www.wikidata.org/entity/Q1985727","timezone":0,"before":0,"after":0}}}]},"snaks-order":["P143","P4656","P813"]}]}}],"summary":"Add [[Property:P654]] to [[Property:P47]]: [[Q12]] south ([[:toolforge:editgroups/b/CB/3bd0feee6e4e|details]])","account":"Borderbot","repairs":null,"damage":[],"piecewise":false,"partial":false,"id":0,"stage":"sent","revision":0,"sent":"2027-01-02T15:10:56.735532"}',1);
CREATE TABLE handouts (
	proposal_id INTEGER NOT NULL, 
	holder VARCHAR(64) NOT NULL, 
	until DATETIME NOT NULL, 
	PRIMARY KEY (proposal_id)
);
CREATE TABLE history (
	id INTEGER NOT NULL, 
	proposal_id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	actor VARCHAR(255) NOT NULL, 
	state VARCHAR(16) NOT NULL, 
	note TEXT NOT NULL, old_version INTEGER, old_claim TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(proposal_id) REFERENCES proposals (id)
);
INSERT INTO "history" VALUES(1,1,'2027-01-02 15:10:43.438757','run 1','open','Brill lies north of Arden; write: stated in the article and confirmed',NULL,NULL);
INSERT INTO "history" VALUES(2,2,'2027-01-02 15:10:43.438757','run 1','open','Corvia lies east of Arden; write: stated in the article and confirmed',NULL,NULL);
INSERT INTO "history" VALUES(3,3,'2027-01-02 15:10:43.438757','run 1','open','Arden lies south of Brill; write: stated in the article and confirmed',NULL,NULL);
INSERT INTO "history" VALUES(4,4,'2027-01-02 15:10:43.438757','run 1','open','Arden lies west of Corvia; write: stated in the article and confirmed',NULL,NULL);
INSERT INTO "history" VALUES(5,5,'2027-01-02 15:10:43.438757','run 1','open','Brill lies south of Dray; write: stated in the article and confirmed',NULL,NULL);
INSERT INTO "history" VALUES(6,6,'2027-01-02 15:10:43.438757','run 1','open','Brill lies west of Fenn; write: stated in the article and confirmed',NULL,NULL);
INSERT INTO "history" VALUES(7,7,'2027-01-02 15:10:43.438757','run 1','open','Corvia lies south of Fenn; write: stated in the article and confirmed',NULL,NULL);
INSERT INTO "history" VALUES(8,8,'2027-01-02 15:10:43.438757','run 1','open','Dray lies northwest of Fenn; write: stated in the article and confirmed',NULL,NULL);
INSERT INTO "history" VALUES(9,9,'2027-01-02 15:10:43.438757','run 1','open','Isk lies west of Gault; write: stated in the article and confirmed',NULL,NULL);
INSERT INTO "history" VALUES(10,10,'2027-01-02 15:10:43.438757','run 1','open','Jura lies east of Gault; write: stated in the article and confirmed',NULL,NULL);
INSERT INTO "history" VALUES(11,11,'2027-01-02 15:10:43.438757','run 1','open','Jura lies west of Holm; write: stated in the article and confirmed',NULL,NULL);
INSERT INTO "history" VALUES(12,1,'2027-01-02 15:10:45.748064','batch 6ada088f287a','writing','',1,'Brill lies north of Arden');
INSERT INTO "history" VALUES(13,2,'2027-01-02 15:10:45.749223','batch 6ada088f287a','writing','',1,'Corvia lies east of Arden');
INSERT INTO "history" VALUES(14,1,'2027-01-02 15:10:45.786864','batch 6ada088f287a','written','saved: revision 23',2,'Brill lies north of Arden');
INSERT INTO "history" VALUES(15,2,'2027-01-02 15:10:45.787410','batch 6ada088f287a','written','saved: revision 23',2,'Corvia lies east of Arden');
INSERT INTO "history" VALUES(16,11,'2027-01-02 15:10:46.639548','batch 954461a97127','writing','',1,'Jura lies west of Holm');
INSERT INTO "history" VALUES(17,11,'2027-01-02 15:10:46.684701','batch 954461a97127','written','saved: revision 24',2,'Jura lies west of Holm');
INSERT INTO "history" VALUES(18,11,'2027-01-02 15:10:51.828423','batch e0f4c0e421fb','undone','undone: revision 26',3,'Jura lies west of Holm');
INSERT INTO "history" VALUES(19,6,'2027-01-02 15:10:52.236737','Ada','approved','',1,'Brill lies west of Fenn');
INSERT INTO "history" VALUES(20,7,'2027-01-02 15:10:52.238157','Ada','approved','corrected to southwest',1,'Corvia lies south of Fenn');
INSERT INTO "history" VALUES(21,8,'2027-01-02 15:10:52.239275','Ada','rejected','an old border',1,'Dray lies northwest of Fenn');
INSERT INTO "history" VALUES(22,10,'2027-01-02 15:10:52.243221','Ada','approved','',1,'Jura lies east of Gault');
INSERT INTO "history" VALUES(23,9,'2027-01-02 15:10:52.586219','Eve','approved','corrected to north',1,'Isk lies west of Gault');
INSERT INTO "history" VALUES(24,9,'2027-01-02 15:10:53.009705','the operator','open','decision withdrawn: Eve is barred',2,'Isk lies north of Gault');
INSERT INTO "history" VALUES(25,6,'2027-01-02 15:10:53.368255','Bob','disputed','a river lies between',2,'Brill lies west of Fenn');
INSERT INTO "history" VALUES(26,10,'2027-01-02 15:10:53.370078','Bob','disputed','not sure',2,'Jura lies east of Gault');
INSERT INTO "history" VALUES(27,10,'2027-01-02 15:10:53.781802','Cy','disputed','objected too late. they do not touch',NULL,NULL);
INSERT INTO "history" VALUES(28,10,'2027-01-02 15:10:54.254955','Bob','approved','decision taken back; the approval stands',3,'Jura lies east of Gault');
INSERT INTO "history" VALUES(29,12,'2027-01-02 15:10:54.735409','a request for silent borders','silent','Isk lies … of Fenn; skip: no direction is stated',NULL,NULL);
INSERT INTO "history" VALUES(30,13,'2027-01-02 15:10:54.735409','a request for silent borders','silent','Jura lies … of Fenn; skip: no direction is stated',NULL,NULL);
INSERT INTO "history" VALUES(31,12,'2027-01-02 15:10:55.320508','Ada','approved','corrected to east',1,'Isk lies … of Fenn');
INSERT INTO "history" VALUES(32,2,'2027-01-02 15:10:56.613343','batch 3bd0feee6e4e','reverted','gone by revision 25',3,'Corvia lies east of Arden');
INSERT INTO "history" VALUES(33,5,'2027-01-02 15:10:56.735202','batch 3bd0feee6e4e','writing','',1,'Brill lies south of Dray');
CREATE TABLE leases (
	wiki VARCHAR(255) NOT NULL, 
	item VARCHAR(32) NOT NULL, 
	batch_id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (wiki, item), 
	FOREIGN KEY(batch_id) REFERENCES batches (id)
);
INSERT INTO "leases" VALUES('http://127.0.0.1:38481/w/api.php','Q14','3bd0feee6e4e');
CREATE TABLE logins (
	digest VARCHAR(64) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	refusal TEXT NOT NULL, 
	until DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
CREATE TABLE memberships (
	region VARCHAR(32) NOT NULL, 
	subject VARCHAR(32) NOT NULL, 
	PRIMARY KEY (region, subject)
);
CREATE TABLE outcomes (
	batch_id VARCHAR(32) NOT NULL, 
	proposal_id INTEGER NOT NULL, 
	name VARCHAR(32) NOT NULL, 
	detail TEXT NOT NULL, 
	PRIMARY KEY (batch_id, proposal_id), 
	FOREIGN KEY(batch_id) REFERENCES batches (id), 
	FOREIGN KEY(proposal_id) REFERENCES proposals (id)
);
INSERT INTO "outcomes" VALUES('6ada088f287a',1,'saved','revision 23');
INSERT INTO "outcomes" VALUES('6ada088f287a',2,'saved','revision 23');
INSERT INTO "outcomes" VALUES('954461a97127',11,'saved','revision 24');
INSERT INTO "outcomes" VALUES('e0f4c0e421fb',11,'undone','revision 26');
CREATE TABLE paces (
	wiki VARCHAR(255) NOT NULL, 
	last_edit DATETIME, 
	PRIMARY KEY (wiki)
);
INSERT INTO "paces" VALUES('http://127.0.0.1:38481/w/api.php','2027-01-02 15:10:56.734844');
CREATE TABLE places (
	subject VARCHAR(32) NOT NULL, 
	wiki VARCHAR(255) NOT NULL, 
	counted_for VARCHAR(32) DEFAULT '' NOT NULL, 
	done INTEGER DEFAULT '0' NOT NULL, 
	ready INTEGER DEFAULT '0' NOT NULL, 
	waiting INTEGER DEFAULT '0' NOT NULL, 
	silent INTEGER DEFAULT '0' NOT NULL, 
	set_aside INTEGER DEFAULT '0' NOT NULL, 
	longitude DOUBLE, 
	latitude DOUBLE, 
	square INTEGER, 
	label VARCHAR(255) DEFAULT '' NOT NULL, 
	seen DATETIME, 
	fingerprint VARCHAR(32) DEFAULT '' NOT NULL, 
	borders TEXT, 
	gaps TEXT, 
	PRIMARY KEY (subject)
);
INSERT INTO "places" VALUES('Q12','http://127.0.0.1:38481/w/api.php','c21af67088e58890189400eb797175dc',0,1,0,0,0,10.0,51.0,95070,'Brill','2027-01-02 15:10:43.442307','3068f673a33d68ca47fc34f5dcc8ddc1','{"Q11":"set_aside"}',NULL);
INSERT INTO "places" VALUES('Q13','http://127.0.0.1:38481/w/api.php','c21af67088e58890189400eb797175dc',0,0,1,0,0,11.0,50.0,95070,'Corvia','2027-01-02 15:10:43.442307','25a8bd4afb756ad67a52bf5b683427c6','{"Q11":"set_aside"}',NULL);
INSERT INTO "places" VALUES('Q14','http://127.0.0.1:38481/w/api.php','c21af67088e58890189400eb797175dc',0,1,0,0,0,10.0,52.0,95071,'Dray','2027-01-02 15:10:43.442307','0b34976fa8b43caba3d623a4ba299a0b','{"Q12":"set_aside"}','[{"lack":"has no statement back","place":{"id":"Q12","label":"Brill"}}]');
INSERT INTO "places" VALUES('Q15','http://127.0.0.1:38481/w/api.php','c21af67088e58890189400eb797175dc',0,2,1,1,1,11.0,51.0,95070,'Fenn','2027-01-02 15:10:43.442307','6fa0681411965c14f46648e983f183b9','{"Q12":"set_aside","Q13":"set_aside","Q14":"set_aside","Q18":"silent","Q19":"silent"}','[{"lack":"has no statement back","place":{"id":"Q12","label":"Brill"}},{"lack":"has no statement back","place":{"id":"Q13","label":"Corvia"}},{"lack":"has no statement back","place":{"id":"Q14","label":"Dray"}},{"lack":"has no statement back","place":{"id":"Q18","label":"Isk"}},{"lack":"has no statement back","place":{"id":"Q19","label":"Jura"}}]');
INSERT INTO "places" VALUES('Q16','http://127.0.0.1:38481/w/api.php','c21af67088e58890189400eb797175dc',0,2,0,0,0,21.0,51.0,100070,'Gault','2027-01-02 15:10:43.442307','8010d35c68baf666d1e4ceae6905f93d','{"Q18":"set_aside","Q19":"set_aside"}','[{"lack":"has no statement back","place":{"id":"Q18","label":"Isk"}},{"lack":"has no statement back","place":{"id":"Q19","label":"Jura"}}]');
INSERT INTO "places" VALUES('Q18','http://127.0.0.1:38481/w/api.php','c21af67088e58890189400eb797175dc',0,0,0,0,0,NULL,NULL,NULL,'Q18','2027-01-02 15:10:43.442307','714d91317cba8c1bb7a40c722cdefccb','{}',NULL);
INSERT INTO "places" VALUES('Q19','http://127.0.0.1:38481/w/api.php','c21af67088e58890189400eb797175dc',0,0,0,0,0,NULL,NULL,NULL,'Q19','2027-01-02 15:10:43.442307','d5ae3f8e8102bd5b63fbb0a91f439580','{}',NULL);
INSERT INTO "places" VALUES('Q11','http://127.0.0.1:38481/w/api.php','c21af67088e58890189400eb797175dc',1,0,0,0,1,10.0,50.0,95070,'Arden','2027-01-02 15:10:50.811901','74cf183b0712d0262642331f826592d4','{"Q12":"done","Q13":"set_aside"}',NULL);
INSERT INTO "places" VALUES('Q17','http://127.0.0.1:38481/w/api.php','c21af67088e58890189400eb797175dc',0,0,0,0,1,23.0,51.0,101070,'Holm','2027-01-02 15:10:50.811901','3f9780839e064d20517fb33ec9931328','{"Q19":"done"}','[{"lack":"has no statement back","place":{"id":"Q19","label":"Jura"}}]');
CREATE TABLE proposals (
	id INTEGER NOT NULL, 
	wiki VARCHAR(255) NOT NULL, 
	task VARCHAR(16) NOT NULL, 
	subject VARCHAR(32) NOT NULL, 
	target VARCHAR(32) NOT NULL, 
	state VARCHAR(16) NOT NULL, 
	decision VARCHAR(8) NOT NULL, 
	reason VARCHAR(100) NOT NULL, 
	doubt VARCHAR(100) NOT NULL, 
	confidence DOUBLE NOT NULL, 
	names VARCHAR(255) NOT NULL, 
	reviewer VARCHAR(255), 
	correction VARCHAR(255), 
	version INTEGER NOT NULL, 
	updated DATETIME NOT NULL, reader INTEGER DEFAULT '0' NOT NULL, models VARCHAR(16) DEFAULT '' NOT NULL, hold VARCHAR(100) DEFAULT '' NOT NULL, objector VARCHAR(255), decided DATETIME, regions VARCHAR(1000) DEFAULT '' NOT NULL, doubts VARCHAR(700) DEFAULT '' NOT NULL, language VARCHAR(16) DEFAULT '' NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_proposals_claim UNIQUE (subject, target, task, wiki)
);
INSERT INTO "proposals" VALUES(1,'http://127.0.0.1:38481/w/api.php','borders','Q11','Q12','written','write','stated in the article and confirmed','',0.999,'|arden|brill|',NULL,NULL,3,'2027-01-02 15:10:45.786864',1,'b9a58b1bd314612f','',NULL,NULL,'|q11|arden|','|','en');
INSERT INTO "proposals" VALUES(2,'http://127.0.0.1:38481/w/api.php','borders','Q11','Q13','reverted','write','stated in the article and confirmed','',0.999,'|arden|corvia|',NULL,NULL,4,'2027-01-02 15:10:56.613343',1,'b9a58b1bd314612f','',NULL,NULL,'|q11|arden|','|','en');
INSERT INTO "proposals" VALUES(3,'http://127.0.0.1:38481/w/api.php','borders','Q12','Q11','open','write','stated in the article and confirmed','',0.999,'|brill|arden|',NULL,NULL,1,'2027-01-02 15:10:43.438757',1,'b9a58b1bd314612f','',NULL,NULL,'|q12|brill|','|','en');
INSERT INTO "proposals" VALUES(4,'http://127.0.0.1:38481/w/api.php','borders','Q13','Q11','open','write','stated in the article and confirmed','',0.999,'|corvia|arden|',NULL,NULL,1,'2027-01-02 15:10:43.438757',1,'b9a58b1bd314612f','',NULL,NULL,'|q13|corvia|','|','en');
INSERT INTO "proposals" VALUES(5,'http://127.0.0.1:38481/w/api.php','borders','Q14','Q12','writing','write','stated in the article and confirmed','',0.999,'|dray|brill|',NULL,NULL,2,'2027-01-02 15:10:56.735202',1,'b9a58b1bd314612f','',NULL,NULL,'|q14|dray|','|','en');
INSERT INTO "proposals" VALUES(6,'http://127.0.0.1:38481/w/api.php','borders','Q15','Q12','disputed','write','stated in the article and confirmed','',0.999,'|fenn|brill|','Ada',NULL,3,'2027-01-02 15:10:53.368255',1,'b9a58b1bd314612f','','Bob','2027-01-02 15:10:52.226888','|q15|fenn|','|','en');
INSERT INTO "proposals" VALUES(7,'http://127.0.0.1:38481/w/api.php','borders','Q15','Q13','approved','write','stated in the article and confirmed','',0.999,'|fenn|corvia|','Ada','southwest',2,'2027-01-02 15:10:52.238157',1,'b9a58b1bd314612f','',NULL,'2027-01-02 15:10:52.226888','|q15|fenn|','|','en');
INSERT INTO "proposals" VALUES(8,'http://127.0.0.1:38481/w/api.php','borders','Q15','Q14','rejected','write','stated in the article and confirmed','',0.999,'|fenn|dray|','Ada',NULL,2,'2027-01-02 15:10:52.239275',1,'b9a58b1bd314612f','',NULL,'2027-01-02 15:10:52.226888','|q15|fenn|','|','en');
INSERT INTO "proposals" VALUES(9,'http://127.0.0.1:38481/w/api.php','borders','Q16','Q18','open','write','stated in the article and confirmed','',0.999,'|gault|isk|',NULL,NULL,3,'2027-01-02 15:10:53.009705',1,'b9a58b1bd314612f','',NULL,NULL,'|q16|gault|','|','en');
INSERT INTO "proposals" VALUES(10,'http://127.0.0.1:38481/w/api.php','borders','Q16','Q19','approved','write','stated in the article and confirmed','',0.999,'|gault|jura|','Ada',NULL,4,'2027-01-02 15:10:54.254955',1,'b9a58b1bd314612f','',NULL,'2027-01-02 15:10:52.226888','|q16|gault|','|','en');
INSERT INTO "proposals" VALUES(11,'http://127.0.0.1:38481/w/api.php','borders','Q17','Q19','undone','write','stated in the article and confirmed','',0.999,'|holm|jura|',NULL,NULL,4,'2027-01-02 15:10:51.828423',1,'b9a58b1bd314612f','',NULL,NULL,'|q17|holm|','|','en');
INSERT INTO "proposals" VALUES(12,'http://127.0.0.1:38481/w/api.php','borders','Q15','Q18','approved','skip','no direction is stated','',0.0,'|fenn|isk|','Ada','east',2,'2027-01-02 15:10:55.320508',1,'','',NULL,'2027-01-02 15:10:55.314391','|q15|fenn|','|','');
INSERT INTO "proposals" VALUES(13,'http://127.0.0.1:38481/w/api.php','borders','Q15','Q19','silent','skip','no direction is stated','',0.0,'|fenn|jura|',NULL,NULL,1,'2027-01-02 15:10:54.735409',1,'','',NULL,NULL,'|q15|fenn|','|','');
CREATE TABLE readings (
	subject VARCHAR(32) NOT NULL, 
	task VARCHAR(16) NOT NULL, 
	wiki VARCHAR(255) NOT NULL, 
	label VARCHAR(255) NOT NULL, 
	fingerprint VARCHAR(32) NOT NULL, 
	run_id INTEGER NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (subject, task, wiki)
);
INSERT INTO "readings" VALUES('Q12','borders','http://127.0.0.1:38481/w/api.php','brill','3068f673a33d68ca47fc34f5dcc8ddc1',1,'[{"task":"borders","subject":{"id":"Q12","label":"Brill","point":[10.0,51.0]},"target":{"id":"Q11","label":"Arden","point":[10.0,50.0]},"statement":"Q12$00000047-0000-0000-0000-000000000000","directions":["south"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Arden","revision":1,"sentence":"It borders Brill to the north and Corvia to the east.","spans":[{"start":11,"end":16,"kind":"place"},{"start":24,"end":29,"kind":"direction"}],"side":"neighbour","section":"","wording":"borders","directions":["south"],"checks":[{"premise":"Alba borders Bern to the north and Cork to the east.","hypothesis":"Alba still borders Bern to the north.","entailment":0.94,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":180.0,"basis":"coordinates","off":0.0,"direction":"south","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[180.0]}}]');
INSERT INTO "readings" VALUES('Q13','borders','http://127.0.0.1:38481/w/api.php','corvia','25a8bd4afb756ad67a52bf5b683427c6',1,'[{"task":"borders","subject":{"id":"Q13","label":"Corvia","point":[11.0,50.0]},"target":{"id":"Q11","label":"Arden","point":[10.0,50.0]},"statement":"Q13$00000047-0000-0000-0000-000000000000","directions":["west"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Corvia","revision":3,"sentence":"It borders Arden to the west.","spans":[{"start":11,"end":16,"kind":"place"},{"start":24,"end":28,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["west"],"checks":[{"premise":"Alba borders Bern to the west.","hypothesis":"Alba still borders Bern to the west.","entailment":0.94,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"sentence","site":"enwiki","title":"Arden","revision":1,"sentence":"It borders Brill to the north and Corvia to the east.","spans":[{"start":34,"end":40,"kind":"place"},{"start":48,"end":52,"kind":"direction"}],"side":"neighbour","section":"","wording":"borders","directions":["west"],"checks":[{"premise":"Alba borders Bern to the north and Cork to the east.","hypothesis":"Alba still borders Cork to the east.","entailment":0.91,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"agrees"},{"kind":"geometry","degrees":270.0,"basis":"coordinates","off":0.0,"direction":"west","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[270.0]}}]');
INSERT INTO "readings" VALUES('Q14','borders','http://127.0.0.1:38481/w/api.php','dray','0b34976fa8b43caba3d623a4ba299a0b',1,'[{"task":"borders","subject":{"id":"Q14","label":"Dray","point":[10.0,52.0]},"target":{"id":"Q12","label":"Brill","point":[10.0,51.0]},"statement":"Q14$00000047-0000-0000-0000-000000000000","directions":["south"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Dray","revision":4,"sentence":"It borders Brill to the south.","spans":[{"start":11,"end":16,"kind":"place"},{"start":24,"end":29,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["south"],"checks":[{"premise":"Alba borders Bern to the south.","hypothesis":"Alba still borders Bern to the south.","entailment":0.94,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":180.0,"basis":"coordinates","off":0.0,"direction":"south","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[180.0]},"gaps":[{"lack":"has no statement back","place":{"id":"Q12","label":"Brill"}}]}]');
INSERT INTO "readings" VALUES('Q15','borders','http://127.0.0.1:38481/w/api.php','fenn','6fa0681411965c14f46648e983f183b9',1,'[{"task":"borders","subject":{"id":"Q15","label":"Fenn","point":[11.0,51.0]},"target":{"id":"Q12","label":"Brill","point":[10.0,51.0]},"statement":"Q15$00000047-0000-0000-0000-000000000000","directions":["west"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Fenn","revision":5,"sentence":"It borders Brill to the west and Corvia to the south and Dray to the northwest.","spans":[{"start":11,"end":16,"kind":"place"},{"start":24,"end":28,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["west"],"checks":[{"premise":"Alba borders Bern to the west and Cork to the south and Dover to the northwest.","hypothesis":"Alba still borders Bern to the west.","entailment":0.94,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":270.0,"basis":"coordinates","off":0.0,"direction":"west","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[270.0]},"gaps":[{"lack":"has no statement back","place":{"id":"Q12","label":"Brill"}}]},{"task":"borders","subject":{"id":"Q15","label":"Fenn","point":[11.0,51.0]},"target":{"id":"Q13","label":"Corvia","point":[11.0,50.0]},"statement":"Q15$00000047-0000-0000-0000-000000000001","directions":["south"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Fenn","revision":5,"sentence":"It borders Brill to the west and Corvia to the south and Dray to the northwest.","spans":[{"start":33,"end":39,"kind":"place"},{"start":47,"end":52,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["south"],"checks":[{"premise":"Alba borders Bern to the west and Cork to the south and Dover to the northwest.","hypothesis":"Alba still borders Cork to the south.","entailment":0.91,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":180.0,"basis":"coordinates","off":0.0,"direction":"south","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[180.0]},"gaps":[{"lack":"has no statement back","place":{"id":"Q13","label":"Corvia"}}]},{"task":"borders","subject":{"id":"Q15","label":"Fenn","point":[11.0,51.0]},"target":{"id":"Q14","label":"Dray","point":[10.0,52.0]},"statement":"Q15$00000047-0000-0000-0000-000000000002","directions":["northwest"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Fenn","revision":5,"sentence":"It borders Brill to the west and Corvia to the south and Dray to the northwest.","spans":[{"start":57,"end":61,"kind":"place"},{"start":69,"end":78,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["northwest"],"checks":[{"premise":"Alba borders Bern to the west and Cork to the south and Dover to the northwest.","hypothesis":"Alba still borders Dover to the northwest.","entailment":0.91,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":328.1,"basis":"coordinates","off":13.1,"direction":"northwest","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[328.1]},"gaps":[{"lack":"has no statement back","place":{"id":"Q14","label":"Dray"}}]},{"task":"borders","subject":{"id":"Q15","label":"Fenn","point":[11.0,51.0]},"target":{"id":"Q18","label":"Isk","point":[12.0,51.0]},"statement":"Q15$00000047-0000-0000-0000-000000000003","skipped":["no direction is stated",""],"reader":1,"survey":{"basis":"coordinates","neighbour":[90.0]},"searched":[{"site":"enwiki","title":"Fenn","sections":[""]},{"site":"enwiki","title":"Isk"}],"gaps":[{"lack":"has no statement back","place":{"id":"Q18","label":"Isk"}}]},{"task":"borders","subject":{"id":"Q15","label":"Fenn","point":[11.0,51.0]},"target":{"id":"Q19","label":"Jura","point":[22.0,51.0]},"statement":"Q15$00000047-0000-0000-0000-000000000004","skipped":["no direction is stated",""],"reader":1,"survey":{"basis":"coordinates","neighbour":[90.0]},"searched":[{"site":"enwiki","title":"Fenn","sections":[""]},{"site":"enwiki","title":"Jura"}],"gaps":[{"lack":"has no statement back","place":{"id":"Q19","label":"Jura"}}]}]');
INSERT INTO "readings" VALUES('Q16','borders','http://127.0.0.1:38481/w/api.php','gault','8010d35c68baf666d1e4ceae6905f93d',1,'[{"task":"borders","subject":{"id":"Q16","label":"Gault","point":[21.0,51.0]},"target":{"id":"Q18","label":"Isk","point":[12.0,51.0]},"statement":"Q16$00000047-0000-0000-0000-000000000000","directions":["west"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Gault","revision":6,"sentence":"It borders Isk to the west and Jura to the east.","spans":[{"start":11,"end":14,"kind":"place"},{"start":22,"end":26,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["west"],"checks":[{"premise":"Alba borders Bern to the west and Cork to the east.","hypothesis":"Alba still borders Bern to the west.","entailment":0.95,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":270.0,"basis":"coordinates","off":0.0,"direction":"west","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[270.0]},"gaps":[{"lack":"has no statement back","place":{"id":"Q18","label":"Isk"}}]},{"task":"borders","subject":{"id":"Q16","label":"Gault","point":[21.0,51.0]},"target":{"id":"Q19","label":"Jura","point":[22.0,51.0]},"statement":"Q16$00000047-0000-0000-0000-000000000001","directions":["east"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Gault","revision":6,"sentence":"It borders Isk to the west and Jura to the east.","spans":[{"start":31,"end":35,"kind":"place"},{"start":43,"end":47,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["east"],"checks":[{"premise":"Alba borders Bern to the west and Cork to the east.","hypothesis":"Alba still borders Cork to the east.","entailment":0.9,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":90.0,"basis":"coordinates","off":0.0,"direction":"east","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[90.0]},"gaps":[{"lack":"has no statement back","place":{"id":"Q19","label":"Jura"}}]}]');
INSERT INTO "readings" VALUES('Q18','borders','http://127.0.0.1:38481/w/api.php','','714d91317cba8c1bb7a40c722cdefccb',1,'[]');
INSERT INTO "readings" VALUES('Q19','borders','http://127.0.0.1:38481/w/api.php','','d5ae3f8e8102bd5b63fbb0a91f439580',1,'[]');
INSERT INTO "readings" VALUES('Q11','borders','http://127.0.0.1:38481/w/api.php','arden','74cf183b0712d0262642331f826592d4',2,'[{"task":"borders","subject":{"id":"Q11","label":"Arden","point":[10.0,50.0]},"target":{"id":"Q12","label":"Brill","point":[10.0,51.0]},"statement":"Q11$00000047-0000-0000-0000-000000000000","skipped":["has a direction already",""],"reader":1},{"task":"borders","subject":{"id":"Q11","label":"Arden","point":[10.0,50.0]},"target":{"id":"Q13","label":"Corvia","point":[11.0,50.0]},"statement":"Q11$00000047-0000-0000-0000-000000000001","directions":["east"],"confidence":0.999,"evidence":[{"kind":"sentence","site":"enwiki","title":"Arden","revision":1,"sentence":"It borders Brill to the north and Corvia to the east.","spans":[{"start":34,"end":40,"kind":"place"},{"start":48,"end":52,"kind":"direction"}],"side":"subject","section":"","wording":"borders","directions":["east"],"checks":[{"premise":"Alba borders Bern to the north and Cork to the east.","hypothesis":"Alba still borders Cork to the east.","entailment":0.91,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"sentence","site":"enwiki","title":"Corvia","revision":3,"sentence":"It borders Arden to the west.","spans":[{"start":11,"end":16,"kind":"place"},{"start":24,"end":28,"kind":"direction"}],"side":"neighbour","section":"","wording":"borders","directions":["east"],"checks":[{"premise":"Alba borders Bern to the west.","hypothesis":"Alba still borders Bern to the west.","entailment":0.94,"needs":[0.5,1.0],"is_met":true}],"doubts":[],"entailment":1.0,"suspicion":"","stance":"agrees"},{"kind":"geometry","degrees":90.0,"basis":"coordinates","off":0.0,"direction":"east","towards":"neighbour","stance":"agrees"}],"models":["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"],"reader":1,"survey":{"basis":"coordinates","neighbour":[90.0]}}]');
INSERT INTO "readings" VALUES('Q17','borders','http://127.0.0.1:38481/w/api.php','holm','3f9780839e064d20517fb33ec9931328',2,'[{"task":"borders","subject":{"id":"Q17","label":"Holm","point":[23.0,51.0]},"target":{"id":"Q19","label":"Jura","point":[22.0,51.0]},"statement":"Q17$00000047-0000-0000-0000-000000000000","skipped":["has a direction already",""],"reader":1,"gaps":[{"lack":"has no statement back","place":{"id":"Q19","label":"Jura"}}]}]');
CREATE TABLE regions (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	PRIMARY KEY (id, name)
);
CREATE TABLE reopenings (
	proposal_id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	PRIMARY KEY (proposal_id), 
	FOREIGN KEY(proposal_id) REFERENCES proposals (id)
);
CREATE TABLE reviewers (
	name VARCHAR(255) NOT NULL, 
	barred DATETIME, 
	PRIMARY KEY (name)
);
INSERT INTO "reviewers" VALUES('Ada',NULL);
INSERT INTO "reviewers" VALUES('Eve','2027-01-02 15:10:53.005417');
INSERT INTO "reviewers" VALUES('Bob',NULL);
INSERT INTO "reviewers" VALUES('Cy',NULL);
CREATE TABLE runs (
	id INTEGER NOT NULL, 
	task VARCHAR(16) NOT NULL, 
	wiki VARCHAR(255) NOT NULL, 
	scope TEXT NOT NULL, 
	recipe VARCHAR(32) NOT NULL, 
	log TEXT NOT NULL, 
	host VARCHAR(255) NOT NULL, 
	pid INTEGER NOT NULL, 
	started DATETIME NOT NULL, 
	seen DATETIME NOT NULL, 
	ending VARCHAR(16), 
	counts TEXT NOT NULL, snapshot BOOLEAN DEFAULT '0' NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "runs" VALUES(1,'borders','http://127.0.0.1:38481/w/api.php','Q11 Q12 Q13 Q14 Q15 Q16 Q17 Q18 Q19','d1d8ac7ec99a5aa01079591f41db8ee2','/home/logs/20270102-151040-borders-16de06.jsonl','laptop',3166,'2027-01-02 15:10:40.228137','2027-01-02 15:10:43.463177','finished','{"write":{"stated in the article and confirmed":11},"review":{},"skip":{"no direction is stated":2}}',0);
INSERT INTO "runs" VALUES(2,'borders','http://127.0.0.1:38481/w/api.php','Q11 Q17','63036318f63d6d893c344f061e404eb0','/home/logs/20270102-151047-borders-9fc1d5.jsonl','laptop',3416,'2027-01-02 15:10:47.469650','2027-01-02 15:10:50.844464','finished','{"write":{},"review":{},"skip":{"has a direction already":2,"settled earlier (written)":1}}',0);
CREATE TABLE sightings (
	run_id INTEGER NOT NULL, 
	proposal_id INTEGER NOT NULL, directions VARCHAR(255), 
	PRIMARY KEY (run_id, proposal_id), 
	FOREIGN KEY(run_id) REFERENCES runs (id), 
	FOREIGN KEY(proposal_id) REFERENCES proposals (id)
);
INSERT INTO "sightings" VALUES(1,1,'north');
INSERT INTO "sightings" VALUES(1,2,'east');
INSERT INTO "sightings" VALUES(1,3,'south');
INSERT INTO "sightings" VALUES(1,4,'west');
INSERT INTO "sightings" VALUES(1,5,'south');
INSERT INTO "sightings" VALUES(1,6,'west');
INSERT INTO "sightings" VALUES(1,7,'south');
INSERT INTO "sightings" VALUES(1,8,'northwest');
INSERT INTO "sightings" VALUES(1,9,'west');
INSERT INTO "sightings" VALUES(1,10,'east');
INSERT INTO "sightings" VALUES(1,11,'west');
INSERT INTO "sightings" VALUES(2,2,'east');
INSERT INTO "sightings" VALUES(1,12,'');
INSERT INTO "sightings" VALUES(1,13,'');
CREATE TABLE vetoes (
	subject VARCHAR(32) NOT NULL, 
	target VARCHAR(32) NOT NULL, 
	proposal_id INTEGER NOT NULL, 
	task VARCHAR(16) NOT NULL, 
	wiki VARCHAR(255) NOT NULL, 
	PRIMARY KEY (subject, target, proposal_id), 
	FOREIGN KEY(proposal_id) REFERENCES proposals (id)
);
INSERT INTO "vetoes" VALUES('Q15','Q13',7,'borders','http://127.0.0.1:38481/w/api.php');
INSERT INTO "vetoes" VALUES('Q15','Q14',8,'borders','http://127.0.0.1:38481/w/api.php');
INSERT INTO "vetoes" VALUES('Q15','Q12',6,'borders','http://127.0.0.1:38481/w/api.php');
INSERT INTO "vetoes" VALUES('Q11','Q13',2,'borders','http://127.0.0.1:38481/w/api.php');
CREATE INDEX ix_proposals_state_decision_id ON proposals (state, decision, id);
CREATE INDEX ix_history_proposal_id ON history (proposal_id);
CREATE INDEX ix_sightings_proposal_id ON sightings (proposal_id);
CREATE INDEX ix_leases_batch_id ON leases (batch_id);
CREATE INDEX ix_edits_batch_id ON edits (batch_id);
CREATE INDEX ix_edits_stage ON edits (stage);
CREATE INDEX ix_edits_item ON edits (item);
CREATE INDEX ix_additions_edit_id ON additions (edit_id);
CREATE INDEX ix_additions_reverted ON additions (reverted);
CREATE INDEX ix_outcomes_proposal_id ON outcomes (proposal_id);
CREATE INDEX ix_proposals_reviewer ON proposals (reviewer);
CREATE INDEX ix_proposals_policy ON proposals (state, doubt, id, confidence, task, reader, models, hold, subject, target);
CREATE INDEX ix_vetoes_proposal_id ON vetoes (proposal_id);
CREATE INDEX ix_proposals_queue ON proposals (state, id, confidence, doubt, task, language, subject, target, names, regions);
CREATE INDEX ix_proposals_state_doubts_id_confidence ON proposals (state, doubts, id, confidence);
CREATE INDEX ix_places_map ON places (square, done, ready, waiting, silent, set_aside, longitude, latitude);
CREATE INDEX ix_places_counted_for ON places (counted_for);
CREATE INDEX ix_memberships_subject ON memberships (subject);
COMMIT;
