from client import SOURCE, DebuggerTest, Refused, line

LANE_33 = "blockIdx.x == 1 && threadIdx.x == 33"


class Values(DebuggerTest):
    def test_variables_have_their_names_types_and_values(self):
        client = self.stop_at("branch", LANE_33)
        found = client.scope("Locals")
        shown = {name: (each["type"], each["value"]) for name, each in found.items()}
        for name, expected in {
            "n": ("int", "120"),
            "origin": ("Point", "{x = 1, y = 2, id = 3}"),
            "i": ("int", "97"),
            "p": ("Point", "{x = 97, y = 2.5, id = -97}"),
            "v": ("float4", "{x = 1, y = 2, z = 3, w = 97}"),
            "h": ("__half", "1.5"),
            "b": ("__nv_bfloat16", "-2"),
            "pair": ("__half2", "{x = 0.25, y = 8}"),
            "colour": ("Colour", "Green"),
            "grid": ("int[2][3]", "{{1, 2, 3}, {4, 5, 97}}"),
            "big": ("double", "1e+100"),
            "sum": ("float", "754"),
        }.items():
            self.assertEqual(shown[name], expected)
        self.assertNotIn("j", shown)
        self.assertEqual(client.children(found["p"])["id"]["evaluateName"], "p.id")
        self.assertEqual(client.children(found["tile"])["[31]"]["value"], "96")
        self.assertEqual(found["in"]["indexedVariables"], 128)
        self.assertEqual(list(client.children(found["in"], start=126, count=9)), ["[126]", "[127]"])
        self.assertEqual(client.scope("Globals")["weights"]["value"], "{1, 2, 3, 4}")
        self.assertEqual(client.scope("Built-in")["blockIdx"]["value"], "{x = 1, y = 0, z = 0}")

    def test_expressions_follow_c(self):
        self.assert_values(self.stop_at("branch", LANE_33), {
            "p.x": "97", "tile[31]": "96", "(&p)->id": "-97", "*(in + i)": "97", "spare[2]": "-66",
            "in[4]@3": "{4, 5, 6}", "i / 2 * 2 + offset": "103", "-i / 2": "-48", "-i % 2": "-1",
            "i / 2.0": "48.5", "-1 < threadIdx.x": "false", "threadIdx.x - 34": "4294967295",
            "2147483647 + 1": "-2147483648", "1L << 40": "1099511627776", "~i & 0xff": "158",
            "-8 >> 1": "-4", "(unsigned char)300": "44", "(int)-p.y": "-2", "0.1f + 0.2f": "0.3",
            "h * 2": "3", "__half2float(pair.y)": "8", "colour == Green": "true", "'a'": "97",
            "i >= n ? 1 : WIDTH - kRounds": "61", "sizeof(Point) + sizeof tile": "268",
            "&tile[3] - tile": "3", "*(int*)&p.y": "1075838976", "isnan(sum / 0 * 0)": "true",
            "((float4*)in)[1].w": "7", "max(i, n)": "120", "0 && 1 / 0": "false", "$lane": "1",
            "(i ? 1 : 2.0) / 2": "0.5", "!i ? 2u : -1": "4294967295", "i ? 1 : 1 / 0": "1",
        })

    def test_a_bad_expression_is_refused_and_the_session_goes_on(self):
        client = self.stop_at("branch", LANE_33)
        for text, cause in {
            "nothing": "no variable is named nothing", "p.z": "no member named z", "": "empty",
            "i +": "ends too early", "i = 3": "would change", "1 / 0": "division by zero",
            "in[128]": "no memory at", "*(int*)0": "no memory at", "*i": "points to nothing",
            "tile[0.5]": "an integer is needed", "p + 1": "not a number", "norm(p, p)": "be called",
            "(" * 5000: "more than 500", "12abc": "not a number", "warp nothing": "named nothing",
        }.items():
            with self.assertRaisesRegex(Refused, cause, msg=text):
                client.value(text)
        self.assertEqual(client.value("i"), "97")

    def test_what_nothing_has_set_is_not_shown_as_zero(self):
        client = self.stop_at("fill")
        self.assert_values(client, {"tile[0]": "<unset>", "spare[1]": "-1"})
        self.assert_goes(client, "next", "barrier")
        self.assertEqual(client.value("tile[0]"), "63")

    def test_every_frame_has_its_variables(self):
        client = self.stop_at("norm 2", "point.id == -3")
        self.assertEqual(client.where(), [("norm", line("norm 2")), ("tour", line("odd"))])
        self.assert_values(client, {"squares": "9", "point.x": "3", "other.id": "3"})
        self.assert_values(client, {"i": "3", "sum": "370"}, depth=1)
        client.break_at("twice", condition="value == 6")
        client.go("continue")
        self.assertEqual(client.where(), [("twice", line("twice")), ("tour", line("even"))])
        self.assertEqual(client.frames()[0]["source"]["path"], SOURCE)
        self.assert_values(client, {"i": "6", "sum": "370"}, depth=1)

    def test_recursion_lambdas_and_members(self):
        client = self.stop_at("bottom", args=["calls"])
        self.assertEqual([name for name, _ in client.where()],
                         ["factorial<int, 1>"] * 4 + ["calls"])
        self.assert_values(client, {"kLast": "1", "sizeof(T)": "4"})
        self.assertEqual([client.value("n", depth) for depth in range(4)], ["1", "2", "3", "4"])
        client.break_at("lambda", "member")
        client.go("continue")
        self.assert_values(client, {"value": "1", "bias": "10"})
        client.go("continue")
        self.assert_values(client, {"from": "11", "step": "20", "this->base": "100", "low": "5",
                                    "high": "-3"})

    def test_an_expression_across_a_warp_and_a_block(self):
        client = self.stop_at("odd", LANE_33)
        lanes = client.children(client.ask("evaluate", expression="warp i * 2", context="watch"))
        self.assertEqual(len(lanes), 32)
        self.assertEqual(lanes["thread (33, 0, 0)"]["value"], "194 (active)")
        self.assertRegex(lanes["thread (34, 0, 0)"]["value"], r"waiting after line \d+")
        client.break_at("store")
        client.go("continue")
        rows = [row.split() for row in client.value("block i / 100").splitlines()]
        self.assertEqual(rows[1:], [["0-35", "active", "0"], ["36-55", "active", "1"],
                                    ["56-63", "gone"]])
        self.assertEqual(client.scope("Warp")["thread (60, 0, 0)"]["value"], "gone")

    def test_another_thread_can_be_looked_at_and_followed(self):
        client = self.stop_at("branch", LANE_33)
        threads = {each["name"]: each["id"] for each in client.ask("threads")["threads"]}
        other = threads["block (1, 0, 0), thread (40, 0, 0)"]
        frame = client.frames(other)[0]["id"]
        self.assertEqual(client.ask("evaluate", expression="i", frameId=frame)["result"], "104")
        client.ask("next", threadId=other)
        client.event("stopped")
        self.assertEqual((client.where()[0][1], client.value("i")), (line("even"), "104"))
        client.value("thread 2")
        client.event("stopped")
        self.assertEqual(client.value("i"), "66")
