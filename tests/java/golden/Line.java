value record Line(Point from, Point to) {}
