@0xd1a2b3c4d5e6f702;
struct ReplayHeader { recordingStartWall @0 :UInt64; policy @1 :Text; }
struct Note { text @0 :Text; }
struct ReplaySession { round @0 :Float64; moves @1 :List(Move); }
struct Move { union { go @0 :Text; stay @1 :List(UInt16); } }
