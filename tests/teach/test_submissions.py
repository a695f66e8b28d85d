"""Whose file is whose. Few of the files differ, so little has to be compiled."""

import io
import json
import os
import tarfile
import zipfile

from make_class import kernel
from teaching import RIGHT, SET, Teaching

WRONG = kernel("if (i < n) c[i] = 0;")


class Unmarked(zipfile.ZipInfo):
    """As Windows and macOS write a name: with no flag to say how it is encoded."""

    def __init__(self, name, encoding):
        super().__init__(name)
        self.encoding = encoding

    def _encodeFilenameFlags(self):
        return self.filename.encode(self.encoding), self.flag_bits


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, contents in files.items():
            writer.writestr(name, contents)
    return archive.getvalue()


class Submissions(Teaching):
    def files_found(self, names, only="vector-add"):
        self.write("class.zip", zipped(dict.fromkeys(names, "")))
        self.grade("class.zip", only=only)
        return {student: result["file"] for student, result in self.results().items()}

    def test_layouts(self):
        layouts = {
            "folders in a wrapper": {"a": "hw/week 1/a/src/Vector_Add.CU", "b": "hw/week 1/b/x.cu"},
            "a class of one": {"a": "a/vector-add.cu"},
            "a class of one in a wrapper": {"a": "hw/a/vector-add.cu"},
            "flat": {"a b": "a b.cu", "c": "c_vector-add.cu", "d": "vector_add-d.cu.txt"},
            "Moodle": {"A B_11": "A B_11_assignsubmission_file_/vector-add.cu",
                       "C_12": "C_12_assignsubmission_file_mine.cu"},
            "Canvas": {"ab_11": "ab_11_901_vector-add-2.cu", "c_12": "c_LATE_12_902_hw.cu"},
            "Blackboard": {"HW_ab": "HW_ab_attempt_2026-01-02-03-04-05_vector-add.cu"},
            "not Canvas": {"cs_26_01": "cs_26_01_vector-add.cu",
                           "cs_26_02": "cs_26_02_vector-add.cu"},
        }
        for layout, files in layouts.items():
            with self.subTest(layout):
                clutter = ["__MACOSX/a/._vector-add.cu", ".DS_Store", "../../vector-add.cu"]
                self.assertEqual(self.files_found([*files.values(), *clutter]), files)

    def test_names_that_only_look_like_canvas(self):
        for names in (["cs_26_1001_vector-add.cu", "cs_26_1002_vector-add.cu"],
                      ["hw_1_1001_al.cu", "hw_1_1002_bo.cu", "hw_1_1003_cy.cu"]):
            self.assertCountEqual(self.files_found(names).values(), names)

    def assert_rows(self, export, rows, only="vector-add"):
        """`rows` gives each student's graded file, and what their note must name, if anything."""
        self.write("class.zip", zipped(export))
        self.grade("class.zip", only=only)
        self.assertEqual({name: result["file"] for name, result in self.results().items()},
                         {name: row[0] for name, row in rows.items()})
        for row in self.table():
            _, *noted = rows[row["student"]]
            self.assertEqual(bool(row["review"]), bool(noted), row)
            for name in noted:
                self.assertIn(name, row["review"])

    def test_canvas(self):
        self.assert_rows({
            "smith_11_9001_vector-add.cu": WRONG, "smith_11_10007_vector-add-1.cu": RIGHT,
            "doe_12_9002_vector-add.cu": RIGHT, "doe_LATE_12_9020_vector-add-1.cu": WRONG,
            "lee_13_9003_vectorAdd.cu": RIGHT, "lee_13_9004_report.pdf": "",
            "lee_13_9005_host-scale.cu": WRONG,
            "wu_14_9006_vector-add.cu": RIGHT, "wu_14_9008_vector-add-1.cu": RIGHT,
            "kim_15_9009_hw.zip": zipped({"hw/vector-add.cu": WRONG}),
            "kim_15_9010_hw-1.zip": zipped({"hw/vector-add.cu": RIGHT}),
            "van_dam_16_9011_answers.docx": "",
        }, {
            "smith_11": ["smith_11_10007_vector-add-1.cu", "smith_11_9001"],
            "doe_12": ["doe_LATE_12_9020_vector-add-1.cu", "doe_12_9002"],
            "lee_13": ["lee_13_9003_vectorAdd.cu"], "wu_14": ["wu_14_9008_vector-add-1.cu"],
            "kim_15": ["kim_15_9010_hw-1/hw/vector-add.cu", "kim_15_9009"],
            "van_dam_16": ["", "answers.docx"]})
        self.assertEqual({row["student"] for row in self.table() if row["points"] == "10"},
                         {"smith_11", "lee_13", "wu_14", "kim_15"})

    def test_canvas_without_names(self):
        self.assert_rows({
            "anon_k3Xq9_9001_a.cu": WRONG, "LATE_anon_k3Xq9_9007_a-1.cu": RIGHT,
            "anon_04412_9002_vector-add.cu": RIGHT, "anon_04412_9003_host-scale.cu": WRONG,
        }, {"anon_k3Xq9": ["LATE_anon_k3Xq9_9007_a-1.cu", "9001"],
            "anon_04412": ["anon_04412_9002_vector-add.cu"]})

    def test_blackboard_with_an_exercise_in_its_title(self):
        first, second = "_attempt_2026-01-02-03-04-05", "_attempt_2026-01-03-00-00-00"
        self.assert_rows({
            f"Host scale_ab{first}.txt": "", f"Host scale_ab{first}_vector-add.cu": WRONG,
            f"Host scale_ab{second}.txt": "", f"Host scale_ab{second}_final.cu": RIGHT,
            f"Host scale_cd{first}_work.zip": zipped({"mine.cu": RIGHT}),
            f"Host scale_ef{first}.txt": "",
        }, {"Host scale_ab": [f"Host scale_ab{second}_final.cu", first],
            "Host scale_cd": [f"Host scale_cd{first}_work/mine.cu"], "Host scale_ef": [""]})

    def test_blackboard_in_another_language(self):
        first, second = "_尝试_2026-01-02-03-04-05_", "_尝试_2026-01-03-00-00-00_"
        self.assert_rows({
            f"HW_ab{first}vector-add.cu": RIGHT, f"HW_ab{second}vector-add.cu": RIGHT,
            f"HW_cd{first}report.pdf": "",
        }, {"HW_ab": [f"HW_ab{second}vector-add.cu"], "HW_cd": ["", "report.pdf"]})

    def test_an_answer_with_another_ending_is_noted(self):
        first, second = "_attempt_2026-01-02-03-04-05_", "_attempt_2026-01-03-00-00-00_"
        self.assert_rows({
            f"HW_ab{first}vector-add.cu": WRONG, f"HW_ab{first}vector-add.txt": RIGHT,
            f"HW_cd{first}vector-add.cu": RIGHT, f"HW_cd{second}vector-add.cpp": WRONG,
            f"HW_ef{first}vector-add.cu": RIGHT, f"HW_ef{second}notes.txt": "",
        }, {"HW_ab": [f"HW_ab{first}vector-add.cu", ".txt"],
            "HW_cd": [f"HW_cd{first}vector-add.cu", ".cpp"],
            "HW_ef": [f"HW_ef{first}vector-add.cu"]})

    def test_canvas_with_odd_names(self):
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as writer:
            writer.addfile(tarfile.TarInfo("vector-add.cu"))
        self.assert_rows({
            "a_11_9001_vector-add.cu-1.txt": RIGHT, "b_12_9002_hw.tar-1.gz": packed.getvalue(),
            "c_13_9003_host_scale_vector_add.cu": RIGHT, "d_14_text.html": "",
        }, {"a_11": ["a_11_9001_vector-add.cu-1.txt"], "b_12": ["b_12_9002_hw/vector-add.cu"],
            "c_13": ["c_13_9003_host_scale_vector_add.cu"], "d_14": ["", "text.html"]})

    def test_moodle_even_for_one_student(self):
        own = "Vector Add_11_assignsubmission_file"
        self.assert_rows({f"{own}/a.cu": WRONG, f"{own}/b.cu": RIGHT,
                          "Vector Add_11_assignsubmission_onlinetext/onlinetext.html": ""},
                         {"Vector Add_11": [f"{own}/b.cu", "a.cu"]})

    def test_files_are_matched_among_several_exercises(self):
        names = ["vectorAdd.cu", "VectorAdd.cu", "vectoradd.cu", "hw1VectorAdd2.cu",
                 "Vector Add (1).cu", "vector_add/main.cu"]
        files = {str(number): f"{number}/{name}" for number, name in enumerate(names)}
        found = self.files_found([*files.values(), "x/vector-adder.cu"], only=None)
        self.assertEqual(found, files | {"x": ""})
        self.assertIn("vector-adder.cu is not named", self.results()["x"]["note"])

    def test_one_encoding_is_found_for_each_archive(self):
        self.environment["LC_ALL"] = "C"
        for encoding, students in [
            ("gbk", ["郑伟", "谢帅"]), ("gbk", ["郑伟", "谢帅", "张三", "王喆", "毛"]),
            ("cp437", ["Jörg", "Ann"]), ("cp850", ["René Müller", "Ángel", "Søren"]),
            ("utf-8", ["Jörg", "Zoë"]), ("utf-8", ["郑伟", "王喆"]), ("utf-8", ["Иван", "O’Neil"]),
        ]:
            with self.subTest(encoding=encoding, students=students):
                names = [Unmarked(f"{name}/vector-add.cu", encoding) for name in students]
                self.assertCountEqual(self.files_found([*names, "Noël 学生/vector-add.cu"]),
                                      [*students, "Noël 学生"])

    def test_names_on_disk_and_in_a_stated_encoding(self):
        for name in ("郑伟", "张三"):
            self.write(os.fsdecode(f"unzipped/{name}.cu".encode("gbk")), "")
        self.grade("unzipped")
        self.assertCountEqual(self.results(), ["郑伟", "张三"])
        self.write("class.zip", zipped({Unmarked("許志明/a.cu", "big5"): ""}))
        self.grade("class.zip", "--name-encoding", "Big5")
        self.assertCountEqual(self.results(), ["許志明"])
        self.assertIn("--name-encoding", self.grade("class.zip", "--name-encoding=x", status=125))

    def test_doubts_go_to_the_teacher(self):
        starter = "// Add the vectors.\r\n" + (SET / "vector-add/starter.cu").read_text()
        self.assert_rows({
            "twice/vector-add.cu": RIGHT, "twice/old/vector-add.cu": WRONG,
            "tidy/vector-add.cu": RIGHT, "tidy/backups/vector-add.1.cu": WRONG,
            "tidy/scratch.cu": WRONG, "drafted/vector-add.cu": WRONG, "drafted/scratch.cu": RIGHT,
            "beside/vector-add.cu": starter, "beside/answer.cu": RIGHT,
            "reset/vector-add.cu": starter, "reset/backups/vector-add.1.cu": RIGHT,
            "other/host-scale.cu": "", "misnamed/vector-add.cpp": RIGHT, "list.xlsx": "",
            "header/vector-add.cu": '#include "all.cuh"', "header/all.cuh": RIGHT,
        }, {
            "twice": ["twice/vector-add.cu", "twice/old/vector-add.cu"],
            "tidy": ["tidy/vector-add.cu"], "drafted": ["drafted/vector-add.cu", "scratch.cu"],
            "beside": ["beside/answer.cu", "vector-add.cu holds no work"],
            "reset": ["reset/vector-add.cu", "backups"],
            "header": ["header/vector-add.cu", "all.cuh"],
            "other": [""], "misnamed": ["", "vector-add.cpp"]})
        grades = json.loads(self.read("grades/grades.json"))
        self.assertEqual(grades["ignored_files"], ["list.xlsx"])

    def test_a_bad_archive_or_file_spoils_only_its_own_mark(self):
        nested = zipped({"vector-add.cu": ""})
        self.write("class/zipped.zip", zipped({"inner.zip": nested}))
        self.write("class/damaged.zip", b"PK\3\4 and no more")
        for _ in range(6):
            nested = zipped({"again.zip": nested})
        self.write("class/nested.zip", nested)
        self.write("class/huge.zip", zipped({"vector-add.cu": " " * (2 << 20)}))
        self.write("class/crowded.zip", zipped({str(number): "" for number in range(20_001)}))
        with tarfile.open(self.folder / "class/tarred.tar.gz", "w:gz") as archive:
            archive.addfile(tarfile.TarInfo("./vector-add.cu"))
        for student in ("linked", "piped"):
            (self.folder / "class" / student).mkdir()
        (self.folder / "class/linked/vector-add.cu").symlink_to(SET / "vector-add/solution.cu")
        os.mkfifo(self.folder / "class/piped/vector-add.cu")

        self.grade("class")
        self.assertEqual(self.outcomes(), {
            "zipped": "empty", "tarred": "empty", "damaged": "missing", "nested": "missing",
            "crowded": "missing", "huge": "unreadable", "linked": "unreadable",
            "piped": "unreadable"})
        results = self.results()
        self.assertIn("cannot be read", results["damaged"]["note"])
        self.assertIn("nested too deeply", results["nested"]["note"])
        self.assertIn("too large", results["crowded"]["note"])

    def test_what_is_no_class_is_refused(self):
        self.assertIn("No such file", self.grade("absent", status=125))
        self.assertIn("cannot be read", self.grade(self.write("a.zip", "text"), status=125))
        self.assertIn("no submissions", self.grade(self.write("b/a.pdf", "").parent, status=125))
        self.assertFalse((self.folder / "grades").exists())
