import pathlib

from client import DebuggerTest, Refused

NAMES = str(pathlib.Path(__file__).resolve().with_name("names.cu"))


class Names(DebuggerTest):
    def stop_in(self, *places):
        client = self.connect()
        client.ask("launch", program=NAMES)
        client.break_at(*places, source=NAMES)
        client.go("configurationDone")
        return client

    def test_a_name_means_what_it_does_to_the_compiler(self):
        client = self.stop_in("first", "second", "member", "kernel")
        self.assert_values(client, {"limit": "1", "hidden": "8", "twin": "10"})
        for limit in "2", "5", "4":
            client.go("continue")
            self.assert_values(client, {"limit": limit, "::limit": "3", "first::limit": "1",
                                        "second::limit": "2", "alone": "30"})
        for text, cause in {"twin": "first::twin or second::twin", "::twin": "no variable",
                            "third::limit": "no variable"}.items():
            with self.assertRaisesRegex(Refused, cause, msg=text):
                client.value(text)

    def test_enums_have_their_names_and_signs(self):
        client = self.stop_in("kernel")
        self.assert_values(client, {
            "mode": "Max", "(int)mode": "200", "mode == Mode::Max": "true", "(int)Size::Max": "9",
            "size": "Min", "(int)size": "-1", "bits + 0": "2147483648", "kind": "Add",
            "first::Add + first::Kind::Add": "6", "side == Box::Inner": "true", "local": "Near",
            "Near + 0": "7"})
        self.assertEqual(client.scope("Locals")["kind"]["type"], "Kind")

    def test_a_headers_constants_and_macros(self):
        client = self.stop_in("second", "kernel")
        self.assert_values(client, {"kTile": "32", "kHalf": "8", "first::kTile": "16"})
        client.go("continue")
        self.assert_values(client, {"kSide": "100", "kArea": "9", "LETTER + 0": "120"})
        for text in "CHOICE", "kWithin", "kTile":
            with self.assertRaises(Refused, msg=text):
                client.value(text)
