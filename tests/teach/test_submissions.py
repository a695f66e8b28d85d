"""Whose file is whose. The files are empty, so nothing has to be compiled."""

import io
import json
import os
import tarfile
import zipfile

from teaching import SET, Teaching


class GbkName(zipfile.ZipInfo):
    """As Chinese Windows writes a name: in its code page, with no flag to say so."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("gbk"), self.flag_bits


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

    def test_canvas_uploads_of_one_student_come_together(self):
        found = self.files_found(["ab_11_901_vector-add.cu", "ab_11_902_host-scale.cu"],
                                 only="host-scale")
        self.assertEqual(found, {"ab_11": "ab_11_902_host-scale.cu"})

    def test_chinese_names_in_either_encoding_and_any_locale(self):
        self.environment["LC_ALL"] = "C"
        found = self.files_found([GbkName("作业/学生甲/vector-add.cu"), "作业/学生乙/vector-add.cu"])
        self.assertCountEqual(found, ["学生甲", "学生乙"])

    def test_doubts_go_to_the_teacher(self):
        found = self.files_found([
            "twice/vector-add.cu", "twice/old/vector-add.cu", "other/host-scale.cu",
            "tidy/vector-add.cu", "tidy/backups/vector-add.1.cu", "tidy/scratch.cu",
            "misnamed/vector-add.cpp", "list.xlsx"])
        self.assertEqual(found, {"twice": "twice/vector-add.cu", "tidy": "tidy/vector-add.cu",
                                 "other": "", "misnamed": ""})
        review = {row["student"]: row["review"] for row in self.table() if row["review"]}
        self.assertCountEqual(review, ["twice", "misnamed"])
        self.assertIn("twice/old/vector-add.cu", review["twice"])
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
