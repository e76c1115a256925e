"""Benchmarks are found in a folder or an archive, and a user's CSV is read as meant or refused with the cause."""

import tarfile
import tempfile
import unittest
from pathlib import Path

from training.papers.protocols import PROTOCOLS
from training.papers.sources import UserError, read_benchmark, read_labelled_urls


class Sources(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def read(self, text: str) -> object:
        (self.folder / "urls.csv").write_bytes(text.encode())
        return read_labelled_urls(self.folder / "urls.csv").to_numpy().tolist()

    def test_csv_as_people_save_it(self) -> None:
        for text in (
            'url,label\n"http://a.example/x,y",phishing\nb.example,legit\n',
            "\ufeffOur links\r\n\r\nLabel; URL;Note\r\n1;http://a.example/x,y;seen\r\n;;\r\n0;b.example;\r\n",
            "URL\ttype\rhttp://a.example/x,y\tPHISHING\rb.example\tBenign",
        ):
            self.assertEqual(self.read(text), [["http://a.example/x,y", True], ["b.example", False]])

    def test_unclear_csv_is_refused(self) -> None:
        for text, cause in (
            ("a.example,1\n", "no header"),
            ("url,label\na.example,-1\n", "line 2: '-1' is no label"),
            ("label,url\n1,http://a.example/x,y\n", "line 2: the columns do not match"),
            ("url,type,status\na.example,1,0\n", "several columns"),
        ):
            with self.assertRaisesRegex(UserError, cause):
                self.read(text)

    def test_benchmark_in_a_folder_or_an_archive(self) -> None:
        protocol = PROTOCOLS["uci"]
        with self.assertRaisesRegex(UserError, "Unpack benchmarks.tar.xz into corpus/"):
            read_benchmark(self.folder, protocol)
        (self.folder / "benchmarks").mkdir()
        (self.folder / "benchmarks" / protocol.file).write_text("port,Result\n1,-1\n0,1\n")
        with tarfile.open(self.folder / "sets.tar.xz", "w:xz") as archive:
            archive.add(self.folder / "benchmarks", "benchmarks")
        for data in (self.folder, self.folder / "sets.tar.xz"):
            self.assertEqual(
                read_benchmark(data, protocol).to_dict("list"), {"port": [1, 0], "phishing": [True, False]}
            )
