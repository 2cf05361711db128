#include "patina/optics/tables.h"

#include <gmock/gmock.h>

#include "support/scratch.h"

namespace patina {
namespace {

using testing::HasSubstr;

TEST(IndexTable, ReadsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "400,1.2,2\n700,0.3,5\n",
           "wavelength_nm,n,k\n400, 1.2, 2\n700, 0.3, 5",
           "\uFEFF400,1.2,2\r\n700,0.3,5\r\n\r\n",
           "400,1.2,2\r700,0.3,5\r",
           "Brass, sample 7\n70;;\nWellenl\xC3\xA4nge (\xC2\xB5m);N;K\n0,4;1,2;2\n0,7;0,3;5\n;;\n",
           "# falling\n0.7\t0.3\t5\n0.4\t1.2\t2  # blue\n",
           "0,4 1,2 2\n0,7   0,3   5\n",
           "\"wl\",\"n\",\"k\"\n\"0,4\",\"1,2\",2\n\"0,7\",\"0,3\",5\n",
           "Wellenlaenge;k;n\n400;2;1,2\n700;5;0,3\n",
           "Wavelength (nm),Extinction coefficient,Refractive index\n400,2,1.2\n700,5,0.3\n",
           "Wavelength (Å),n,k\n400,9,9\n4000,1.2,2\n7000,0.3,5\n",
           "wl,k,n\n4e-1,2,1.2\n7E-1,5,0.3\n",
           "k,Note,Wavelength (nm),error,n\n2,as cast,400,,1.2\n5,,700,0.1,0.3\n",
           "n and k by wavelength\n400 1.2 2\n700 0.3 5\n",
           "wl,k,n\nnm,-,-\n400,2,1.2\n700,5,0.3\n",
           "Wavelength (nm) k n\n400 2 1.2\n700 5 0.3\n",
           "Energy (eV),Wavelength (nm),n,k\n3.1,400,1.2,2\n1.77,700,0.3,5\n",
           "\twavelength\tn\tk\n0\t400\t1.2\t2\n1\t700\t0.3\t5\n",
           "400\t\t1.2\t2\n700\t0.3\t\t5\n",
           "wl,n\n0.4,1.2\n0.7,0.3\n\nwl,k\n0.3,1\n0.8,6\n",
           ("REFERENCES: |\n    A. Author,\n    1972 4370\nDATA:\n  - type: tabulated nk\n    data: |\n"
            "        0.4 1.2 2\n        0.7 0.3 5\nCONDITIONS:\n    temperature: 293\n"),
           ("DATA:\n  - type: tabulated k\n    data: |\n        0.4 2\n        0.7 5\n"
            "  - type: tabulated n\n    data: |\n        0.4 1.2\n        0.7 0.3\n"),
       }) {
    SCOPED_TRACE(text);
    const IndexCurves index = parse_index_table(text, "t.csv");
    EXPECT_NEAR(index.n.at(500), 0.9, 1e-9);
    EXPECT_NEAR(index.k.at(500), 3, 1e-9);
  }
}

TEST(IndexTable, NamesWhatIsWrong) {
  const auto error = [](std::string_view text) { return test::error_of([&] { parse_index_table(text, "t.csv"); }); };
  EXPECT_THAT(error(""), HasSubstr("t.csv: there is no table"));
  EXPECT_THAT(error("400,1,2\n500,1,x\n700,1,2"), HasSubstr("t.csv:2: `500,1,x` is not a row"));
  EXPECT_THAT(error("400,1,2\n500,nan,2\n700,1,2"), HasSubstr("t.csv:2"));
  EXPECT_THAT(error("0,4,1,2,2\n0,7,0,3,5"), HasSubstr("t.csv:1: this row has 5 numbers"));
  EXPECT_THAT(error("wl,n,k,error\n400,,2,0.1\n700,1,2,0.1"), HasSubstr("t.csv:2: `400,,2,0.1` is not a row"));
  EXPECT_THAT(error("400,,2\n700,1,2"), HasSubstr("t.csv:1: this row has 2 numbers"));
  EXPECT_THAT(error("400,1,-2\n700,1,2"), HasSubstr("t.csv:1: -2 is out of range"));
  EXPECT_THAT(error("wl,n\n400,1\n700,1"), HasSubstr("only one of n and k"));
  EXPECT_THAT(error("wl,e1,e2\n400,1,2\n700,1,2"), HasSubstr("its heading is `wl,e1,e2`"));
  EXPECT_THAT(error("wl,n,k\n380,#N/A,2\n400,1,2\n700,1,2"), HasSubstr("t.csv:2: `380,#N/A,2` is not a row"));
  EXPECT_THAT(error("2,1,2\n12,1,2"), HasSubstr("must span 450 to 650 nm"));
  EXPECT_THAT(error("Energy (eV),n,k\n0.1,1,2\n6,1,2"), HasSubstr("by energy"));
  EXPECT_THAT(error("DATA:\n  - type: formula 2\n    coefficients: 0 1 2\n"), HasSubstr("not a formula"));
  EXPECT_THAT(error(std::string_view("\xFF\xFE"
                                     "4\0",
                                     4)),
              HasSubstr("UTF-8"));
}

TEST(ReflectanceTable, TakesFractionsOrPercentages) {
  for (const char* text : {"400,0.1\n700,0.4", "nm;R\n400;10\n700;40", "400\t10 %\n700\t40 %"}) {
    EXPECT_NEAR(parse_reflectance_table(text, "r.csv").bands()[5], 0.2, 1e-6) << text;
  }
  for (const char* text : {"400,0.8%\n700,0.8%", "wl,reflectance (%)\n400,0.8\n700,0.8", "nm;%R\n400;0,8\n700;0,8",
                           "wl,reflectance,error (%)\n400,0.008,1%\n700,0.008,1%",
                           "wl R (%) error\n400 0.8 1\n700 0.8 1", "wl,error,R\nnm,-,%\n400,1,0.8\n700,1,0.8",
                           "Brass 70% copper\n400,0.008\n700,0.008", "300,2.5\n380,0.008\n700,0.008"}) {
    EXPECT_NEAR(parse_reflectance_table(text, "r.csv").bands()[5], 0.008, 1e-6) << text;
  }
}

TEST(ReflectanceTable, NamesWhatIsWrong) {
  const auto error = [](const char* text) { return test::error_of([&] { parse_reflectance_table(text, "r.csv"); }); };
  EXPECT_THAT(error("nm,Absorbance\n400,0.1\n700,0.4"), HasSubstr("reflectance is needed"));
  EXPECT_THAT(error("Wavelength,Transmittance\nnm,%\n400,10\n700,40"), HasSubstr("reflectance is needed"));
  EXPECT_THAT(error("nm,r\n400,n/a\n450,0.1\n700,0.4"), HasSubstr("r.csv:2: `400,n/a` is not a row"));
}

}  // namespace
}  // namespace patina
