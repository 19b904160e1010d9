BEGIN TRANSACTION;
CREATE TABLE addresses (
	address TEXT NOT NULL, 
	game TEXT NOT NULL, 
	PRIMARY KEY (address, game)
);
INSERT INTO "addresses" VALUES('gm@example.org','mall');
INSERT INTO "addresses" VALUES('sue@example.org','mall');
INSERT INTO "addresses" VALUES('raj@example.org','mall');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE counters (
	"key" TEXT NOT NULL, 
	until BIGINT NOT NULL, 
	count INTEGER NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "counters" VALUES('mail mall 1',1799074465631543,1);
INSERT INTO "counters" VALUES('mail mall 2',1799074465964030,1);
CREATE TABLE cursors (
	folder TEXT NOT NULL, 
	validity BIGINT NOT NULL, 
	uid BIGINT NOT NULL, 
	polled BIGINT NOT NULL, 
	ahead FLOAT NOT NULL, 
	PRIMARY KEY (folder)
);
CREATE TABLE games (
	tag TEXT NOT NULL, 
	game TEXT NOT NULL, 
	world TEXT NOT NULL, 
	PRIMARY KEY (tag)
);
INSERT INTO "games" VALUES('mall','{"tag":"mall","ruleset":"xombie","settings":{"pace":"3d","timezone":"UTC","grace":"PT0S","remind":["P1D"],"settle":"PT10M","auto_approve":null,"table":"open"},"phase":"collecting","paused":null,"round":{"number":1,"seeds":{"public":"40445303e797e7c7d614b8db62056594","secret":"7c4a4293604fa53232ae3285ab3f3185"},"rerolls":0,"dice_known":false,"announced":true,"rolls":[],"free_rolls":[],"subject":"Round 1: BATTLE!","title":"","scene":["The food court is full of them."],"opening":[],"opened":"2027-01-04T13:54:25.631543Z","deadline":"2027-01-07T13:54:26Z","closed":null,"given_back":"PT0S","reminded":"2027-01-04T13:54:25.631543Z","quiet_since":"2027-01-04T13:54:25.964030Z","wait_until":null,"waited":[],"entries":{"Sue":{"text":"I swing the shovel at the nearest one.","orders":[],"subject":"RE: [mall] Round 1: BATTLE!","passed":false,"provisional":false,"by":"","flag":""}},"newcomers":[],"missing":[],"held":[],"protests":{},"vetoes":[],"rulings":[],"placed":[],"pending":[],"done":[{"act":"enrol","order":{"name":"sheet","args":"sue@example.org","block":"Name: Sue\nBody: 2\nMuscle: 2\nSynapse: 2\nWeapon: shovel (Heavy Melee)\nDefects: Dim Bulb"},"character":"","value":null},{"act":"enrol","order":{"name":"sheet","args":"raj@example.org","block":"Name: Raj\nBody: 2\nMuscle: 2\nSynapse: 2\nWeapon: shovel (Heavy Melee)\nDefects: Dim Bulb"},"character":"","value":null},{"act":"command","order":{"name":"horde","args":"points 40 threat 1","block":""},"character":"","value":null}],"narration":[],"next_title":"","revision":0,"draft":null,"gm_heard":"2027-01-04T13:54:25.631543Z","auto_refused":false},"undone":[],"epilogue":"","secret":"15358e0e579b5d0973fb8d7bdb73866aebaf9b8f53609fcae7022e55df21b673","seeds_taken":0,"creation_seed":"dfcd5e99844671890eebacb3c27c00b4","rolls_made":0,"seats_made":3,"digest":[],"digest_due":null}','{"version":1,"options":{"banned":[],"variants":true,"lethal":false,"pvp":false,"ammunition":0,"found_super_heavy":10,"injections":4},"characters":{"Sue":{"name":"Sue","variant":false,"body":2,"max_body":2,"muscle":2,"synapse":2,"level":1,"flair":0,"xp":0,"dead":false,"traits":[{"name":"Dim Bulb","points":1,"detail":"","weapon":"","learned":false,"custom":null}],"weapons":[{"name":"shovel","weight":"Heavy Melee","owner":"Sue","bought":true,"plus":0,"gun":false,"muscle":0,"shots":null,"fired":0,"held":true,"at_hand":false}],"gear":[],"description":{},"gained":{},"earned_points":0,"impaired":{},"rotted":{},"starved":0,"injections":0,"since_injection":0,"needs_vat":false,"extra_doses":0,"rested":0,"tended":0,"dressed":false,"mending":0,"marks":{},"fight":{},"moves":[]},"Raj":{"name":"Raj","variant":false,"body":2,"max_body":2,"muscle":2,"synapse":2,"level":1,"flair":0,"xp":0,"dead":false,"traits":[{"name":"Dim Bulb","points":1,"detail":"","weapon":"","learned":false,"custom":null}],"weapons":[{"name":"shovel","weight":"Heavy Melee","owner":"Raj","bought":true,"plus":0,"gun":false,"muscle":0,"shots":null,"fired":0,"held":true,"at_hand":false}],"gear":[],"description":{},"gained":{},"earned_points":0,"impaired":{},"rotted":{},"starved":0,"injections":0,"since_injection":0,"needs_vat":false,"extra_doses":0,"rested":0,"tended":0,"dressed":false,"mending":0,"marks":{},"fight":{},"moves":[]}},"enemies":{"Horde":{"name":"Horde","named":false,"points":40,"full":40,"threat":1,"living":false}},"battle":{"round":1,"over":false,"death_blows":{},"just_fallen":[],"style":{},"scenery":{}},"victory":false,"pit":null,"conditions":[],"new_conditions":[],"props":["court","food"],"clock":0,"awards":[],"custom_traits":{},"rulings":{}}');
CREATE TABLE inbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	arrived BIGINT NOT NULL, 
	raw BLOB NOT NULL, 
	game_only BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	attempts INTEGER NOT NULL, 
	fingerprint TEXT, 
	note TEXT NOT NULL
);
INSERT INTO "inbox" VALUES(1,1799070865629089,X'52657475726E2D506174683A203C736F6D656F6E65406578616D706C652E6F72673E0D0A46726F6D3A20676D406578616D706C652E6F72670D0A546F3A2067616D65406578616D706C652E6F72670D0A5375626A6563743A2052453A205B6D616C6C5D2057656C636F6D650D0A4D6573736167652D49443A203C3137393930373038363536322E31323030312E34353433363739363138383034393836393537406578616D706C652E6F72673E0D0A496E2D5265706C792D546F3A203C7062656D2D726B6C7266697479326A376C6F74376C406578616D706C652E6F72673E0D0A5265666572656E6365733A203C7062656D2D726B6C7266697479326A376C6F74376C406578616D706C652E6F72673E0D0A436F6E74656E742D547970653A20746578742F706C61696E3B20636861727365743D227574662D38220D0A436F6E74656E742D5472616E736665722D456E636F64696E673A20386269740D0A4D494D452D56657273696F6E3A20312E300D0A0D0A2F61646420737565406578616D706C652E6F72670D0A4E616D653A205375650D0A426F64793A20320D0A4D7573636C653A20320D0A53796E617073653A20320D0A576561706F6E3A2073686F76656C20284865617679204D656C6565290D0A446566656374733A2044696D2042756C620D0A0D0A2F6164642072616A406578616D706C652E6F72670D0A4E616D653A2052616A0D0A426F64793A20320D0A4D7573636C653A20320D0A53796E617073653A20320D0A576561706F6E3A2073686F76656C20284865617679204D656C6565290D0A446566656374733A2044696D2042756C620D0A0D0A2F7363656E650D0A54686520666F6F6420636F7572742069732066756C6C206F66207468656D2E0D0A0D0A2F686F72646520706F696E74732034302074687265617420310D0A0D0A0D0A5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F0D0A46726F6D3A207062656D203C67616D65406578616D706C652E6F72673E0D0A53656E743A204D6F6E2C203034204A616E20323032372031333A35343A3235202B303030300D0A546F3A20676D406578616D706C652E6F72670D0A5375626A6563743A205B6D616C6C5D2057656C636F6D650D0A0D0A57656C636F6D6520746F206D616C6C0D0A3D3D3D3D3D3D3D3D3D3D3D3D3D3D3D0D0A0D0A596F75206172652074686520474D206F6620612067616D65206F6620586F6D6269653A205468652052504720706C6179656420627920656D61696C2C207769746820610D0A726F756E64206576657279203320646179732E2052756E206974206279207265706C79696E6720746F20697473206D61696C732C2077697468206561636820636F6D6D616E640D0A6F6E20697473206F776E206C696E652E0D0A0D0A2020222F696E766974652041444452455353E280A6220D0A20202020202053656E6420706C6179657273206120666F726D2E20596F7520617070726F76652065616368207368656574207468617420636F6D6573206261636B2E0D0A2020222F6164642041444452455353220D0A2020202020204F722073656174206120706C6179657220796F757273656C662C2077697468207468656972207368656574206F6E20746865206C696E65732062656C6F772E0D0A2020222F7365742070616365203264220D0A2020202020204368616E676520686F77206C6F6E67206120726F756E64206C617374732E0D0A2020222F7363656E65205449544C45220D0A20202020202053746172742074686520666972737420726F756E642C207769746820796F7572206F70656E696E67206F6E20746865206C696E65732062656C6F772E0D0A2020222F68656C7020616C6C220D0A20202020202045766572797468696E6720656C73652E0D0A0D0A5768656E206120726F756E6420636C6F73657320796F75206765742061206472616674206F662074686520726573756C74732E205265706C792022417070726F7665222C20616E640D0A746865207461626C652067657473207468656D2E0D0A0D0A576861742061207368656574206C6F6F6B73206C696B650D0A2D2D2D2D2D2D2D2D2D2D2D2D2D2D2D2D2D2D2D2D2D2D2D0D0A0D0A202020204E616D653A0D0A20202020537065636965733A0D0A20202020426F64793A0D0A202020204D7573636C653A0D0A2020202053796E617073653A0D0A20202020576561706F6E3A0D0A20202020417474726962757465733A0D0A20202020446566656374733A0D0A20202020536B696C6C733A0D0A20202020476561723A0D0A202020204167653A0D0A20202020417070656172616E63653A0D0A2020202042696F3A0D0A0D0A586F6D6269653A2054686520525047206973206279205065746572204A6F656C204D617263616E74656C2C206275696C64696E67206F6E2044616E69656C204261796E27730D0A57757368752E0D0A0D0A2D2D2D2D0D0A5265706C7920636F6465207062656D2D726B6C7266697479326A376C6F74376C3A206B65657020697420746F20796F757273656C662E0D0A',1,'done',1,'087ea237649a9d43013c6430f63ebb6a4a1ca3a7b7265a2848afc6e2cd2b6920','known by a token');
INSERT INTO "inbox" VALUES(2,1799070865962481,X'52657475726E2D506174683A203C736F6D656F6E65406578616D706C652E6F72673E0D0A46726F6D3A20737565406578616D706C652E6F72670D0A546F3A2067616D65406578616D706C652E6F72670D0A5375626A6563743A2052453A205B6D616C6C5D20526F756E6420313A20424154544C45210D0A4D6573736167652D49443A203C3137393930373038363539352E31323030312E3130363430323037383434363939313630333738406578616D706C652E6F72673E0D0A496E2D5265706C792D546F3A203C7062656D2D3373676937326A6D6C64687762326F69406578616D706C652E6F72673E0D0A5265666572656E6365733A203C7062656D2D3373676937326A6D6C64687762326F69406578616D706C652E6F72673E0D0A436F6E74656E742D547970653A20746578742F706C61696E3B20636861727365743D227574662D38220D0A436F6E74656E742D5472616E736665722D456E636F64696E673A20376269740D0A4D494D452D56657273696F6E3A20312E300D0A0D0A49207377696E67207468652073686F76656C20617420746865206E656172657374206F6E652E0D0A0D0A5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F5F0D0A46726F6D3A207062656D203C67616D65406578616D706C652E6F72673E0D0A53656E743A204D6F6E2C203034204A616E20323032372031333A35343A3235202B303030300D0A546F3A20737565406578616D706C652E6F72670D0A5375626A6563743A205B6D616C6C5D20526F756E6420313A20424154544C45210D0A0D0A526F756E6420313A20424154544C45210D0A3D3D3D3D3D3D3D3D3D3D3D3D3D3D3D3D0D0A0D0A54686520666F6F6420636F7572742069732066756C6C206F66207468656D2E0D0A0D0A486F77207468696E6773207374616E640D0A2D2D2D2D2D2D2D2D2D2D2D2D2D2D2D2D0D0A0D0A3D3D20456E656D6965730D0A2020486F7264653A207374616E64696E670D0A0D0A3D3D205375650D0A20204C6576656C3A20310D0A2020426F64793A2032206F66203220205B23235D0D0A20204D7573636C653A20320D0A202053796E617073653A20320D0A2020466C6169723A2030206F66203420205B2D2D2D2D5D0D0A202058503A20300D0A2020576561706F6E3A2073686F76656C20284865617679204D656C6565290D0A2020446566656374733A2044696D2042756C620D0A0D0A596F7572206D6F76650D0A2D2D2D2D2D2D2D2D2D0D0A0D0A596F752068617665203220616374696F6E732E2054686520626574746572207468652074656C6C696E672C20746865206D6F726520466C61697220796F75206561726E2E0D0A0D0A5265706C7920746F2074686973206D61696C20746F20706F73742E205772697465207768617420796F75722063686172616374657220646F65732E20496E20612066696768742C0D0A6E756D62657220796F757220616374696F6E732C206F6E6520666F7220656163682053796E617073652E0D0A0D0A2D2050617373207468697320726F756E643A207265706C7920222F70617373220D0A0D0A446561646C696E653A205468752037204A616E2C2031333A3534205554432E0D0A0D0A446963652070726F6F6620666F72205B6D616C6C5D0D0A526F756E6420312066696E6765727072696E743A20303037626332366661613763373730363936303766363139206234653436366639666138303134363832326334323130620D0A0D0A2D2D2D2D0D0A5265706C7920636F6465207062656D2D3373676937326A6D6C64687762326F693A206B65657020697420746F20796F757273656C662E0D0A',1,'done',0,'53577b152cbf5eb4965b2245d8e260209841d0d14b837fffbe2034addce86657','known by a token');
CREATE TABLE jobs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	game TEXT NOT NULL, 
	job TEXT NOT NULL
);
CREATE TABLE moments (
	name TEXT NOT NULL, 
	at BIGINT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "moments" VALUES('database made',1799070865081767);
INSERT INTO "moments" VALUES('listener up',1799070865985141);
CREATE TABLE outages (
	began BIGINT NOT NULL, 
	ended BIGINT NOT NULL, 
	PRIMARY KEY (began)
);
CREATE TABLE outbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	game TEXT NOT NULL, 
	round INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	recipient TEXT NOT NULL, 
	raw BLOB NOT NULL, 
	priority INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	queued BIGINT NOT NULL, 
	expires BIGINT, 
	next_try BIGINT NOT NULL, 
	attempts INTEGER NOT NULL, 
	sent BIGINT, 
	note TEXT NOT NULL
);
INSERT INTO "outbox" VALUES(1,'mall',1,'welcome','gm@example.org',X'',0,'sent',1799070865398313,NULL,1799070865398313,0,1799070865617543,'');
INSERT INTO "outbox" VALUES(2,'mall',1,'welcome','sue@example.org',X'',0,'sent',1799070865631543,NULL,1799070865631543,0,1799070865835648,'');
INSERT INTO "outbox" VALUES(3,'mall',1,'welcome','raj@example.org',X'',0,'sent',1799070865631543,NULL,1799070865631543,0,1799070865848827,'');
INSERT INTO "outbox" VALUES(4,'mall',1,'receipt','gm@example.org',X'',2,'sent',1799070865631543,NULL,1799070865631543,0,1799070865900987,'');
INSERT INTO "outbox" VALUES(5,'mall',1,'round','gm@example.org',X'',0,'sent',1799070865631543,NULL,1799070865631543,0,1799070865861461,'');
INSERT INTO "outbox" VALUES(6,'mall',1,'round','sue@example.org',X'',0,'sent',1799070865631543,NULL,1799070865631543,0,1799070865873944,'');
INSERT INTO "outbox" VALUES(7,'mall',1,'round','raj@example.org',X'',0,'sent',1799070865631543,NULL,1799070865631543,0,1799070865887461,'');
INSERT INTO "outbox" VALUES(8,'mall',1,'notice','gm@example.org',X'',1,'sent',1799070865818977,NULL,1799070865818977,0,1799070865934405,'');
INSERT INTO "outbox" VALUES(9,'mall',1,'post','gm@example.org',X'',2,'sent',1799070865964030,NULL,1799070865964030,0,1799070865977659,'');
INSERT INTO "outbox" VALUES(10,'mall',1,'post','raj@example.org',X'',2,'sent',1799070865964030,NULL,1799070865964030,0,1799070865981351,'');
INSERT INTO "outbox" VALUES(11,'mall',1,'receipt','sue@example.org',X'',2,'sent',1799070865964030,NULL,1799070865964030,0,1799070865984632,'');
CREATE TABLE posts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	game TEXT NOT NULL, 
	round INTEGER NOT NULL, 
	post TEXT NOT NULL
);
INSERT INTO "posts" VALUES(1,'mall',1,'{"kind":"post","author":"Sue","to":"","text":"I swing the shovel at the nearest one."}');
CREATE TABLE rounds (
	game TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	seeds TEXT NOT NULL, 
	round TEXT NOT NULL, 
	world TEXT NOT NULL, 
	PRIMARY KEY (game, number)
);
CREATE TABLE seats (
	game TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	seat TEXT NOT NULL, 
	PRIMARY KEY (game, id)
);
INSERT INTO "seats" VALUES('mall',1,'{"id":1,"role":"gm","addresses":["gm@example.org"],"character":"","sheet":"","application":null,"applications":0,"timezone":"","digest":false,"away_until":null,"standing":"","standin":null,"late":null,"notes":[],"misses":0,"bounced":false,"last_text":"/add sue@example.org\nName: Sue\nBody: 2\nMuscle: 2\nSynapse: 2\nWeapon: shovel (Heavy Melee)\nDefects: Dim Bulb\n\n/add raj@example.org\nName: Raj\nBody: 2\nMuscle: 2\nSynapse: 2\nWeapon: shovel (Heavy Melee)\nDefects: Dim Bulb\n\n/scene\nThe food court is full of them.\n\n/horde points 40 threat 1","echoes":[]}');
INSERT INTO "seats" VALUES('mall',2,'{"id":2,"role":"player","addresses":["sue@example.org"],"character":"Sue","sheet":"Name: Sue\nBody: 2\nMuscle: 2\nSynapse: 2\nWeapon: shovel (Heavy Melee)\nDefects: Dim Bulb","application":null,"applications":0,"timezone":"","digest":false,"away_until":null,"standing":"","standin":null,"late":null,"notes":[],"misses":0,"bounced":false,"last_text":"I swing the shovel at the nearest one.","echoes":["1 2034954296","round"]}');
INSERT INTO "seats" VALUES('mall',3,'{"id":3,"role":"player","addresses":["raj@example.org"],"character":"Raj","sheet":"Name: Raj\nBody: 2\nMuscle: 2\nSynapse: 2\nWeapon: shovel (Heavy Melee)\nDefects: Dim Bulb","application":null,"applications":0,"timezone":"","digest":false,"away_until":null,"standing":"","standin":null,"late":null,"notes":[],"misses":0,"bounced":false,"last_text":"","echoes":[]}');
CREATE TABLE timers (
	game TEXT NOT NULL, 
	due BIGINT, 
	attempts INTEGER NOT NULL, 
	note TEXT NOT NULL, 
	PRIMARY KEY (game)
);
INSERT INTO "timers" VALUES('mall',1799243666000000,0,'');
CREATE TABLE tokens (
	token TEXT NOT NULL, 
	game TEXT NOT NULL, 
	seat INTEGER, 
	address TEXT NOT NULL, 
	round INTEGER NOT NULL, 
	context TEXT NOT NULL, 
	sent_text TEXT NOT NULL, 
	retired BOOLEAN NOT NULL, 
	PRIMARY KEY (token)
);
INSERT INTO "tokens" VALUES('pbem-rklrfity2j7lot7l','mall',1,'gm@example.org',1,'{"kind":"welcome","round":1,"revision":0,"partner":null,"held":null,"asks_again":""}','Welcome to mall
===============

You are the GM of a game of Xombie: The RPG played by email, with a
round every 3 days. Run it by replying to its mails, with each command
on its own line.

  "/invite ADDRESS…"
      Send players a form. You approve each sheet that comes back.
  "/add ADDRESS"
      Or seat a player yourself, with their sheet on the lines below.
  "/set pace 2d"
      Change how long a round lasts.
  "/scene TITLE"
      Start the first round, with your opening on the lines below.
  "/help all"
      Everything else.

When a round closes you get a draft of the results. Reply "Approve", and
the table gets them.

What a sheet looks like
-----------------------

    Name:
    Species:
    Body:
    Muscle:
    Synapse:
    Weapon:
    Attributes:
    Defects:
    Skills:
    Gear:
    Age:
    Appearance:
    Bio:

Xombie: The RPG is by Peter Joel Marcantel, building on Daniel Bayn''s
Wushu.

----
Reply code pbem-rklrfity2j7lot7l: keep it to yourself.
',0);
INSERT INTO "tokens" VALUES('pbem-kqf7il4xjadvuc34','mall',2,'sue@example.org',1,'{"kind":"welcome","round":1,"revision":0,"partner":null,"held":null,"asks_again":""}','Welcome to mall
===============

You play Sue in a game of Xombie: The RPG played by email, with a round
every 3 days. The GM will send the first scene.

Each round comes as a mail. To play, reply to it. Write what your
character does. In a fight, number your actions, one for each Synapse.

== Sue
  Level: 1
  Body: 2 of 2  [##]
  Muscle: 2
  Synapse: 2
  Flair: 0 of 4  [----]
  XP: 0
  Weapon: shovel (Heavy Melee)
  Defects: Dim Bulb

If you miss a deadline, your character is played cautiously for you. To
write to the GM alone, begin a line with "GM:". The GM also sees
whispers between players.

- Set my time zone: reply "/me timezone …"
- What else can I do?: reply "/help"

Xombie: The RPG is by Peter Joel Marcantel, building on Daniel Bayn''s
Wushu.

----
Reply code pbem-kqf7il4xjadvuc34: keep it to yourself.
',0);
INSERT INTO "tokens" VALUES('pbem-lyxj5jmybiznztks','mall',3,'raj@example.org',1,'{"kind":"welcome","round":1,"revision":0,"partner":null,"held":null,"asks_again":""}','Welcome to mall
===============

You play Raj in a game of Xombie: The RPG played by email, with a round
every 3 days. The GM will send the first scene.

Each round comes as a mail. To play, reply to it. Write what your
character does. In a fight, number your actions, one for each Synapse.

== Raj
  Level: 1
  Body: 2 of 2  [##]
  Muscle: 2
  Synapse: 2
  Flair: 0 of 4  [----]
  XP: 0
  Weapon: shovel (Heavy Melee)
  Defects: Dim Bulb

If you miss a deadline, your character is played cautiously for you. To
write to the GM alone, begin a line with "GM:". The GM also sees
whispers between players.

- Set my time zone: reply "/me timezone …"
- What else can I do?: reply "/help"

Xombie: The RPG is by Peter Joel Marcantel, building on Daniel Bayn''s
Wushu.

----
Reply code pbem-lyxj5jmybiznztks: keep it to yourself.
',0);
INSERT INTO "tokens" VALUES('pbem-mzax3fwyghxi6miq','mall',1,'gm@example.org',1,'{"kind":"receipt","round":1,"revision":0,"partner":null,"held":null,"asks_again":""}','Sue is seated, played by sue@example.org.

- Points spent, of 7: Body 2 + Muscle 2 + Synapse 2 + shovel 1 - Dim
  Bulb 1 = 6. The 1 point left over cannot be kept.

Raj is seated, played by raj@example.org.

- Points spent, of 7: Body 2 + Muscle 2 + Synapse 2 + shovel 1 - Dim
  Bulb 1 = 6. The 1 point left over cannot be kept.

- Horde joins the fight: 40 points, Threat 1.

----
Reply code pbem-mzax3fwyghxi6miq: keep it to yourself.
',0);
INSERT INTO "tokens" VALUES('pbem-lqr3fxu5pffgqhpq','mall',1,'gm@example.org',1,'{"kind":"round","round":1,"revision":0,"partner":null,"held":null,"asks_again":""}','Round 1: BATTLE!
================

The food court is full of them.

How things stand
----------------

== Enemies
  Horde: 40 of 40 points, Threat 1

== Sue
  Level: 1
  Body: 2 of 2  [##]
  Muscle: 2
  Synapse: 2
  Flair: 0 of 4  [----]
  XP: 0
  Weapon: shovel (Heavy Melee)
  Defects: Dim Bulb

== Raj
  Level: 1
  Body: 2 of 2  [##]
  Muscle: 2
  Synapse: 2
  Flair: 0 of 4  [----]
  XP: 0
  Weapon: shovel (Heavy Melee)
  Defects: Dim Bulb

For the GM
----------

The draft comes to you when the round closes. Reply "/close" to close it
now.

Deadline: Thu 7 Jan, 13:54 UTC.

Dice proof for [mall]
Round 1 fingerprint: 007bc26faa7c77069607f619 b4e466f9fa80146822c4210b

----
Reply code pbem-lqr3fxu5pffgqhpq: keep it to yourself.
',0);
INSERT INTO "tokens" VALUES('pbem-3sgi72jmldhwb2oi','mall',2,'sue@example.org',1,'{"kind":"round","round":1,"revision":0,"partner":null,"held":null,"asks_again":""}','Round 1: BATTLE!
================

The food court is full of them.

How things stand
----------------

== Enemies
  Horde: standing

== Sue
  Level: 1
  Body: 2 of 2  [##]
  Muscle: 2
  Synapse: 2
  Flair: 0 of 4  [----]
  XP: 0
  Weapon: shovel (Heavy Melee)
  Defects: Dim Bulb

Your move
---------

You have 2 actions. The better the telling, the more Flair you earn.

Reply to this mail to post. Write what your character does. In a fight,
number your actions, one for each Synapse.

- Pass this round: reply "/pass"

Deadline: Thu 7 Jan, 13:54 UTC.

Dice proof for [mall]
Round 1 fingerprint: 007bc26faa7c77069607f619 b4e466f9fa80146822c4210b

----
Reply code pbem-3sgi72jmldhwb2oi: keep it to yourself.
',0);
INSERT INTO "tokens" VALUES('pbem-acb5ga7xjqoyz7o3','mall',3,'raj@example.org',1,'{"kind":"round","round":1,"revision":0,"partner":null,"held":null,"asks_again":""}','Round 1: BATTLE!
================

The food court is full of them.

How things stand
----------------

== Enemies
  Horde: standing

== Raj
  Level: 1
  Body: 2 of 2  [##]
  Muscle: 2
  Synapse: 2
  Flair: 0 of 4  [----]
  XP: 0
  Weapon: shovel (Heavy Melee)
  Defects: Dim Bulb

Your move
---------

You have 2 actions. The better the telling, the more Flair you earn.

Reply to this mail to post. Write what your character does. In a fight,
number your actions, one for each Synapse.

- Pass this round: reply "/pass"

Deadline: Thu 7 Jan, 13:54 UTC.

Dice proof for [mall]
Round 1 fingerprint: 007bc26faa7c77069607f619 b4e466f9fa80146822c4210b

----
Reply code pbem-acb5ga7xjqoyz7o3: keep it to yourself.
',0);
INSERT INTO "tokens" VALUES('pbem-6xdfzxaohhka5xje','mall',1,'gm@example.org',1,'{"kind":"notice","round":1,"revision":0,"partner":null,"held":null,"asks_again":""}','- The party''s chance of winning is 100%. Expect about 4 rounds.

----
Reply code pbem-6xdfzxaohhka5xje: keep it to yourself.
',0);
INSERT INTO "tokens" VALUES('pbem-nwclfyyrkhadzlfg','mall',1,'gm@example.org',1,'{"kind":"post","round":1,"revision":0,"partner":null,"held":null,"asks_again":""}','== Sue
  I swing the shovel at the nearest one.

----
Reply code pbem-nwclfyyrkhadzlfg: keep it to yourself.
',0);
INSERT INTO "tokens" VALUES('pbem-qjen4iv72vvi4via','mall',3,'raj@example.org',1,'{"kind":"post","round":1,"revision":0,"partner":null,"held":null,"asks_again":""}','== Sue
  I swing the shovel at the nearest one.

----
Reply code pbem-qjen4iv72vvi4via: keep it to yourself.
',0);
INSERT INTO "tokens" VALUES('pbem-vpcdljswnypwetaa','mall',2,'sue@example.org',1,'{"kind":"receipt","round":1,"revision":0,"partner":null,"held":null,"asks_again":""}','Sue''s post for round 1 is in.

== Sue
  I swing the shovel at the nearest one.

It was read as:

1. A single action

- No action is labelled, so we guess that you take 1 action. To be sure,
  number each one.
- Our guess is that Sue uses the shovel in 1 action.

Deadline: Thu 7 Jan, 13:54 UTC.
Reply to add to it, or begin with "/post" to replace it. It may close
sooner, once all have posted.

----
Reply code pbem-vpcdljswnypwetaa: keep it to yourself.
',0);
CREATE INDEX ix_inbox_fingerprint ON inbox (fingerprint);
CREATE INDEX ix_inbox_queue ON inbox (state, arrived, id);
CREATE INDEX ix_outbox_round ON outbox (game, round, kind);
CREATE INDEX ix_outbox_queue ON outbox (state, priority, id);
CREATE INDEX ix_posts_game ON posts (game, id);
CREATE INDEX ix_timers_due ON timers (due);
CREATE INDEX ix_outages_ended ON outages (ended);
CREATE INDEX ix_counters_until ON counters (until);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('outbox',11);
INSERT INTO "sqlite_sequence" VALUES('inbox',2);
INSERT INTO "sqlite_sequence" VALUES('jobs',1);
INSERT INTO "sqlite_sequence" VALUES('posts',1);
COMMIT;
