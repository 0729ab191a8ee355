PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE hosts (
    id   INTEGER PRIMARY KEY,
    uid  TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL
, merged_mark INTEGER NOT NULL DEFAULT 0);
INSERT INTO hosts VALUES(1,'a82aa9d1a295199fd956e4c6a87f8701','lab1',0);
INSERT INTO hosts VALUES(2,'fe951d7be9d7dd01ea62bf391340fa70','lab2',6);
CREATE TABLE builds (
    id          INTEGER PRIMARY KEY,
    driver      TEXT NOT NULL,
    digest      TEXT NOT NULL,
    version     TEXT NOT NULL,
    description TEXT NOT NULL, -- JSON
    first_seen  INTEGER NOT NULL,
    UNIQUE (driver, digest)
);
INSERT INTO builds VALUES(1,'rusticl','a362d1b86edccf4ca848f3359d98ab8e','22.3.6','{"name":"rusticl","platform":"rusticl","device":"llvmpipe (LLVM 15.0.6, 256 bits)","version":"22.3.6","platform_version":"OpenCL 3.0","device_version":"OpenCL 3.0","llvm":"15.0.6","stack":"mesa","library":"/usr/lib/x86_64-linux-gnu/libRusticlOpenCL.so.1.0.0","build":"a362d1b86edccf4ca848f3359d98ab8e","hardware":false,"env":["RUSTICL_ENABLE=llvmpipe"]}',1798605296);
INSERT INTO builds VALUES(2,'oclgrind','a1c08cae257d4de3026a101a6fe599ec','Oclgrind 21.10','{"name":"oclgrind","platform":"Oclgrind","device":"Oclgrind Simulator","version":"Oclgrind 21.10","platform_version":"OpenCL 1.2 (Oclgrind 21.10)","device_version":"OpenCL 1.2 (Oclgrind 21.10)","llvm":"14","stack":"oclgrind","library":"/usr/lib/oclgrind/liboclgrind-rt-icd.so","build":"a1c08cae257d4de3026a101a6fe599ec","hardware":false,"env":[]}',1798605296);
INSERT INTO builds VALUES(3,'faulty','2b761b9ac677abb178db34f8e49f0293','1.0','{"name":"faulty","platform":"Faulty","device":"Faulty test device","version":"1.0","platform_version":"OpenCL 1.2 (Oclgrind 21.10)","device_version":"OpenCL 1.2 (Oclgrind 21.10)","llvm":"14","stack":"faulty","library":"/srv/lab/.faulty/libfaulty.so","build":"2b761b9ac677abb178db34f8e49f0293","hardware":false,"env":["FAULTY_RULE_1=crash site=1 if=add_sat","FAULTY_RULE_2=crash site=2 if=rotate","FAULTY_RULE_3=wrong if=mul24","FAULTY_RULE_4=build-error if=popcount","FAULTY_RULE_5=api-error if=hadd"]}',1798605296);
INSERT INTO builds VALUES(4,'faulty','e7ca69fdf17e6cf2608baa2cfb7158d4','2.0','{"name":"faulty","platform":"Faulty","device":"Faulty test device","version":"2.0","platform_version":"OpenCL 1.2 (Oclgrind 21.10)","device_version":"OpenCL 1.2 (Oclgrind 21.10)","llvm":"14","stack":"faulty","library":"/srv/lab/.faulty/libfaulty.so","build":"e7ca69fdf17e6cf2608baa2cfb7158d4","hardware":false,"env":["FAULTY_VERSION=2.0","FAULTY_RULE_1=wrong if=mul24","FAULTY_RULE_2=build-error if=popcount","FAULTY_RULE_3=api-error if=hadd"]}',1798605302);
INSERT INTO builds VALUES(5,'faulty','a4d3bfe54c3b7ff436fbf4868b3a06b0','3.0','{"name":"faulty","platform":"Faulty","device":"Faulty test device","version":"3.0","platform_version":"OpenCL 1.2 (Oclgrind 21.10)","device_version":"OpenCL 1.2 (Oclgrind 21.10)","llvm":"14","stack":"faulty","library":"/srv/lab/.faulty/libfaulty.so","build":"a4d3bfe54c3b7ff436fbf4868b3a06b0","hardware":false,"env":["FAULTY_VERSION=3.0","FAULTY_RULE_1=crash site=2 if=rotate","FAULTY_RULE_2=wrong if=mul24","FAULTY_RULE_3=build-error if=popcount","FAULTY_RULE_4=api-error if=hadd"]}',1798605304);
CREATE TABLE machines (
    build_id    INTEGER NOT NULL REFERENCES builds,
    host_id     INTEGER NOT NULL DEFAULT 1 REFERENCES hosts,
    description TEXT NOT NULL, -- JSON
    PRIMARY KEY (build_id, host_id)
);
INSERT INTO machines VALUES(3,1,'{"os":"Debian GNU/Linux 12 (bookworm)","kernel":"Linux 6.1.0","architecture":"x86_64","cpu":"some processor","cores":2,"pci":[],"package":null}');
INSERT INTO machines VALUES(4,1,'{"os":"Debian GNU/Linux 12 (bookworm)","kernel":"Linux 6.1.0","architecture":"x86_64","cpu":"some processor","cores":2,"pci":[],"package":null}');
INSERT INTO machines VALUES(5,1,'{"os":"Debian GNU/Linux 12 (bookworm)","kernel":"Linux 6.1.0","architecture":"x86_64","cpu":"some processor","cores":2,"pci":[],"package":null}');
INSERT INTO machines VALUES(1,2,'{"os":"Debian GNU/Linux 12 (bookworm)","kernel":"Linux 6.1.0","architecture":"x86_64","cpu":"some processor","cores":2,"pci":[],"package":{"name":"mesa-opencl-icd","version":"22.3.6-1+deb12u2"}}');
INSERT INTO machines VALUES(2,2,'{"os":"Debian GNU/Linux 12 (bookworm)","kernel":"Linux 6.1.0","architecture":"x86_64","cpu":"some processor","cores":2,"pci":[],"package":{"name":"oclgrind","version":"21.10-3"}}');
CREATE TABLE drivers (
    name     TEXT PRIMARY KEY,
    build_id INTEGER NOT NULL REFERENCES builds,
    present  INTEGER NOT NULL
);
INSERT INTO drivers VALUES('rusticl',1,1);
INSERT INTO drivers VALUES('oclgrind',2,1);
INSERT INTO drivers VALUES('faulty',5,1);
CREATE TABLE cases (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    digest   TEXT NOT NULL UNIQUE,
    name     TEXT NOT NULL,
    origin   TEXT NOT NULL, -- shipped, given, added, generated, variant, reduced
    private  INTEGER NOT NULL, -- may leave the machine only with approval
    size     INTEGER NOT NULL, -- of the source, in bytes, without white space
    added_at INTEGER, -- set by `bugctl add`: the case is part of every sweep
    suspect  INTEGER NOT NULL DEFAULT 0, -- the machine went down while it ran
    seed     INTEGER,
    switches TEXT,
    text     TEXT -- NULL for a generated case that only its seed and switches stand for
);
INSERT INTO cases VALUES(1,'7cd668aeabf6cb2aa8185da5fecac458','private','added',1,51,1798605296,0,NULL,NULL,replace('/*!\n[config]\nname: private\n\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\narg_in: 0 buffer int[1] 0\narg_out: 0 buffer int[1] 21\narg_in: 1 int 7\n!*/\n\nkernel void k(global int *out, int x)\n{\n    \n    out[0] = mul24(x, 3);\n}\n','\n',char(10)));
INSERT INTO cases VALUES(2,'ada17cdda1e17cd3f1b9e00dc6ded33d','random','added',1,44,1798605296,0,NULL,NULL,replace('/*!\n[config]\nname: random\n\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\narg_in: 0 buffer int[300] 2065550767 -1581685260 -2146876081 1917616620 1369994395 1954456298 \\n    524628705 -921261252 1103727299 915189926 1018248457 89906934 -524559493 -1740986065 13389081 \\n    -1759674197 1968312917 729776006 -2087628956 1514440108 269197015 405139725 231354218 \\n    2077385548 -180325783 -615755909 -1843186944 2111952144 -1269013738 256718962 1928545615 \\n    -1461452251 1231272624 286967081 1503512311 -1815017277 -2116377725 -1271708767 -874171937 \\n    612701993 -1483566550 -1853786674 807565480 1880746295 1391195192 174661175 1983805869 \\n    1950002761 -1314786591 1330598618 -1491444047 -1236192426 -734626441 600718449 4441876 \\n    -2075191547 -576844095 -2101635432 -876054954 -1585759089 492592507 482079088 698912541 \\n    -1195697925 1818940686 1044836675 -1717240718 -1970556327 -1361723908 -1920642112 -1941936960 \\n    495363695 63137704 515970950 -292207279 89507551 1916812296 469373239 -1245358879 1950465234 \\n    -1266542872 1086259272 -1595009612 -1767379295 -1728536323 238237095 -339010358 1951613518 \\n    86199405 -1494043288 967584869 349322351 1474298421 -967273613 1842589415 -1015624602 \\n    -1988418809 1665394115 -1631968508 1808901382 10510160 59100604 -679411238 1822582444 \\n    -1154627767 -2070688372 862704002 927027611 -1324766060 -2126728841 259822448 -840347627 \\n    -80395167 1693287154 1104046088 -916177865 -1492145728 -1543481559 -1837411624 1123449119 \\n    -894128722 -978624042 2043957977 8741916 360482256 1309209507 113516482 1168350233 -770766783 \\n    1474786488 -1352987453 -1573362524 -1580140611 860485860 -2046582808 -648810510 1695352033 \\n    1184369837 1385762924 450799565 -263678540 1063436512 -185797761 -1554889857 -1018338461 \\n    126275408 241999242 2003711969 1806167784 -379188126 292249099 258618949 -1115548901 \\n    -753291584 1430073867 1197551055 2081060853 941540407 -1572563794 -842492503 1483569809 \\n    -1024157883 718000624 1203882209 2097241078 1964095145 780771731 1234010951 306016170 \\n    270729707 396639314 324398893 -34702084 -2031968531 1683062665 -391740259 781163696 -279644221 \\n    -1430017767 -1393080160 991828856 234486510 2036896698 544269906 -1751044660 1970294568 \\n    1890133243 469516700 1387813919 1645333607 498434032 -1582765823 1524250330 -1272039468 \\n    -1848203311 -1554517106 165955568 622943200 506708117 1396605100 -399499883 -2082883039 \\n    990805294 982158700 -1479805251 -991779161 -721061975 -1254553475 1428901719 176851096 \\n    2142587673 -452004881 -487598500 -1752828558 -223284358 993276985 556677096 -721652243 \\n    -1768484722 1572248558 1104868421 511813116 -411180429 1577472314 43547819 1783518632 \\n    -207958572 -2123313695 2115523785 -715261799 -251236302 -832505168 678238385 -1201744168 \\n    -475216477 1120839225 495994919 -1113792795 2147202579 2039889179 1824672032 -982423045 \\n    -21615353 -930846220 -426901788 705713462 988791129 -1644806430 1993105476 577530550 129891755 \\n    -1911740109 -1174357556 -268419352 -1486898754 1203564958 -1211673779 922214929 1561039763 \\n    1280695282 672674219 1046046013 312282597 1984908474 -302413271 -1613136444 1243121032 \\n    188929816 328149091 -212764940 -625357449 1205191185 1455428475 1839392918 119441261 \\n    -1183476070 -1241174381 658978991 -439371929 -1116428442 -41385792 -1010093171 892038589 \\n    511417728 -2078194123 -893640418 1777443111 -117532185 -34172917 321155753 2017257551 \\n    -325289196 -1998469485 -2041187779 -949180209 -1812712118 -2093739916 587949841 -107469179 \\n    952815538\n#@ compare: 0\narg_in: 1 int 7\n!*/\n\nkernel void k(global int *out, int x)\n{\n    \n    out[0] = x + 2;\n}\n','\n',char(10)));
INSERT INTO cases VALUES(3,'de9001a392d6ce65f005484839b494c8','duplicate','given',0,50,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: duplicate\n\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\narg_in: 0 buffer int[1] 0\narg_out: 0 buffer int[1] 4\narg_in: 1 int 7\n!*/\n\nkernel void k(global int *out, int x)\n{\n    \n    out[0] = hadd(x, 1);\n}\n','\n',char(10)));
INSERT INTO cases VALUES(4,'b3edb407b175dba43c620c4b4cb7ee68','fixed','given',0,53,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: fixed\n\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\narg_in: 0 buffer int[1] 0\narg_out: 0 buffer int[1] 8\narg_in: 1 int 7\n!*/\n\nkernel void k(global int *out, int x)\n{\n    \n    out[0] = add_sat(x, 1);\n}\n','\n',char(10)));
INSERT INTO cases VALUES(5,'60a21340d15b98ce55a5a68c849e0b3f','ignored','given',0,52,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: ignored\n\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\narg_in: 0 buffer int[1] 0\narg_out: 0 buffer int[1] 3\narg_in: 1 int 7\n!*/\n\nkernel void k(global int *out, int x)\n{\n    \n    out[0] = popcount(x);\n}\n','\n',char(10)));
INSERT INTO cases VALUES(6,'5b8303bce6b026214575206809e29cad','invalid','given',0,47,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: invalid\n\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\narg_in: 0 buffer int[1] 0\narg_out: 0 buffer int[1] 0\narg_in: 1 int 7\n!*/\n\nkernel void k(global int *out, int x)\n{\n    \n    out[0] = out[x];\n}\n','\n',char(10)));
INSERT INTO cases VALUES(7,'f996c7dfc49a48204adddf64e49918bd','passes','given',0,44,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: passes\n\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\narg_in: 0 buffer int[1] 0\narg_out: 0 buffer int[1] 8\narg_in: 1 int 7\n!*/\n\nkernel void k(global int *out, int x)\n{\n    \n    out[0] = x + 1;\n}\n','\n',char(10)));
INSERT INTO cases VALUES(8,'6075edbf9a07fcfb6b7f9f360294cf47','regressed','given',0,52,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: regressed\n\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\narg_in: 0 buffer int[1] 0\narg_out: 0 buffer int[1] 14\narg_in: 1 int 7\n!*/\n\nkernel void k(global int *out, int x)\n{\n    \n    out[0] = rotate(x, 1);\n}\n','\n',char(10)));
INSERT INTO cases VALUES(9,'060ba8660d07b72c248dbcb7a5cd74e7','ignored','reduced',0,27,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: ignored\n!*/\n\nkernel void k()\n{\n    popcount(7);\n}\n','\n',char(10)));
INSERT INTO cases VALUES(10,'e6f8c43f371d3e11f89eb4bcb564b3fe','duplicate','reduced',0,25,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: duplicate\n\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\n!*/\n\nkernel void k()\n{\n    hadd(7, 1);\n}\n','\n',char(10)));
INSERT INTO cases VALUES(11,'0cd376b3e2d4ead30658860b77de6f92','regressed','reduced',0,27,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: regressed\n\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\n!*/\n\nkernel void k()\n{\n    rotate(7, 1);\n}\n','\n',char(10)));
INSERT INTO cases VALUES(12,'8e31aa2c1ad69b93f2796d4d66d0db0a','fixed','reduced',0,28,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: fixed\n\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\n!*/\n\nkernel void k()\n{\n    add_sat(7, 1);\n}\n','\n',char(10)));
INSERT INTO cases VALUES(13,'5d49867c102c192aa2d7accd13a58654','private','reduced',1,44,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: private\n\n[test]\nkernel_name: k\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\narg_in: 0 buffer int[1] 0\narg_out: 0 buffer int[1] 21\n!*/\n\nkernel void k(global int *out)\n{\n    *out = mul24(7, 3);\n}\n','\n',char(10)));
INSERT INTO cases VALUES(14,'991823a09d17ee518007a538dd3ec96e','mesa-sext-of-trunc','given',0,145,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: mesa-sext-of-trunc\nclc_version_min: 11\n\n[test]\nname: main\nkernel_name: entry\ndimensions: 1\nglobal_size: 16 0 0\nlocal_size: 8 0 0\narg_in: 0 buffer ulong[16] repeat 0\narg_out: 0 buffer ulong[16] repeat 1 1 0 0 0 1\narg_in: 1 buffer uint[64] 12345 0x9e37a9ea 0x3c6f239b 0xdaa69d4c 0x78de16fd 0x171590ae 0xb54d0a5f \\n    0x53848410 0xf1bbfdc1 0x8ff37772 0x2e2af123 0xcc626ad4 0x6a99e485 0x8d15e36 0xa708d7e7 \\n    0x45405198 0xe377cb49 0x81af44fa 0x1fe6beab 0xbe1e385c 0x5c55b20d 0xfa8d2bbe 0x98c4a56f \\n    0x36fc1f20 0xd53398d1 0x736b1282 0x11a28c33 0xafda05e4 0x4e117f95 0xec48f946 0x8a8072f7 \\n    0x28b7eca8 0xc6ef6659 0x6526e00a 0x35e59bb 0xa195d36c 0x3fcd4d1d 0xde04c6ce 0x7c3c407f \\n    0x1a73ba30 0xb8ab33e1 0x56e2ad92 0xf51a2743 0x9351a0f4 0x31891aa5 0xcfc09456 0x6df80e07 \\n    0xc2f87b8 0xaa670169 0x489e7b1a 0xe6d5f4cb 0x850d6e7c 0x2344e82d 0xc17c61de 0x5fb3db8f \\n    0xfdeb5540 0x9c22cef1 0x3a5a48a2 0xd891c253 0x76c93c04 0x1500b5b5 0xb3382f66 0x516fa917 \\n    0xefa722c8\n!*/\n\n__kernel void entry(__global ulong *out, __global const uint *in) {\n  uint g = get_global_id(0);\n  int v = (int)(in[g] * 0x9e3779b97f4a7c15UL);\n  if (1L <= (long)v) out[g] = 1;\n}\n','\n',char(10)));
INSERT INTO cases VALUES(15,'a1ed40285a479bdd4a60f4a23ed0121c','mesa-sext-of-trunc','reduced',0,62,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: mesa-sext-of-trunc\nclc_version_min: 11\n\n[test]\nname: main\nkernel_name: entry\ndimensions: 1\nglobal_size: 1 0 0\nlocal_size: 1 0 0\narg_in: 0 buffer ulong[1] 0\narg_out: 0 buffer ulong[1] 0\narg_in: 1 int 0\n!*/\n\n__kernel void entry(__global ulong *out, int value)\n{\n    *out = 1L <= value;\n}\n','\n',char(10)));
INSERT INTO cases VALUES(16,'3dfdaaa73e6b43b2e631e0b99ef89f55','mesa-as_uint2-const','given',0,106,NULL,0,NULL,NULL,replace('/*!\n[config]\nname: mesa-as_uint2-const\nclc_version_min: 11\n\n[test]\nname: main\nkernel_name: entry\ndimensions: 1\nglobal_size: 16 0 0\nlocal_size: 8 0 0\narg_in: 0 buffer ulong[16] repeat 0\narg_out: 0 buffer ulong[16] repeat 3\narg_in: 1 buffer uint[64] 12345 0x9e37a9ea 0x3c6f239b 0xdaa69d4c 0x78de16fd 0x171590ae 0xb54d0a5f \\n    0x53848410 0xf1bbfdc1 0x8ff37772 0x2e2af123 0xcc626ad4 0x6a99e485 0x8d15e36 0xa708d7e7 \\n    0x45405198 0xe377cb49 0x81af44fa 0x1fe6beab 0xbe1e385c 0x5c55b20d 0xfa8d2bbe 0x98c4a56f \\n    0x36fc1f20 0xd53398d1 0x736b1282 0x11a28c33 0xafda05e4 0x4e117f95 0xec48f946 0x8a8072f7 \\n    0x28b7eca8 0xc6ef6659 0x6526e00a 0x35e59bb 0xa195d36c 0x3fcd4d1d 0xde04c6ce 0x7c3c407f \\n    0x1a73ba30 0xb8ab33e1 0x56e2ad92 0xf51a2743 0x9351a0f4 0x31891aa5 0xcfc09456 0x6df80e07 \\n    0xc2f87b8 0xaa670169 0x489e7b1a 0xe6d5f4cb 0x850d6e7c 0x2344e82d 0xc17c61de 0x5fb3db8f \\n    0xfdeb5540 0x9c22cef1 0x3a5a48a2 0xd891c253 0x76c93c04 0x1500b5b5 0xb3382f66 0x516fa917 \\n    0xefa722c8\n!*/\n\n__kernel void entry(__global ulong *out, __global const uint *in) {\n  uint2 v = as_uint2(3UL);\n  out[get_global_id(0)] = v.x;\n}\n','\n',char(10)));
INSERT INTO cases VALUES(17,'186a4c2681cceae22dda08c933024076','seed-2','generated',0,1542,NULL,0,2,'swizzles,division,saturation,floats,copies,arrays,branches,loops',NULL);
INSERT INTO cases VALUES(18,'6b47a1fa3f0ad612d10ec0973ce3e0e5','seed-1','generated',0,1711,NULL,0,1,'vector3,swizzles,builtins,saturation,popcount,conversions,structs,branches,loops,jumps',NULL);
INSERT INTO cases VALUES(19,'b0e33ff352d66b7f2dc9a2458be2327e','seed-3','generated',0,2273,NULL,0,3,'vectors,vector3,shifts,builtins,saturation,popcount,conversions,pointers,noinline,branches',NULL);
CREATE TABLE unreadable (
    path    TEXT PRIMARY KEY,
    message TEXT NOT NULL,
    at      INTEGER NOT NULL
);
CREATE TABLE running (
    case_id INTEGER PRIMARY KEY REFERENCES cases ON DELETE CASCADE,
    boot_id TEXT NOT NULL
);
CREATE TABLE sweeps (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at INTEGER NOT NULL,
    ended_at   INTEGER NOT NULL,
    cases      INTEGER NOT NULL
);
INSERT INTO sweeps VALUES(1,1798605296,1798605298,8);
INSERT INTO sweeps VALUES(2,1798605303,1798605304,6);
INSERT INTO sweeps VALUES(3,1798605305,1798605306,7);
CREATE TABLE outcomes (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    case_id     INTEGER NOT NULL REFERENCES cases,
    build_id    INTEGER NOT NULL REFERENCES builds,
    host_id     INTEGER NOT NULL DEFAULT 1 REFERENCES hosts,
    at          INTEGER NOT NULL,
    outcome     TEXT NOT NULL,
    phase       TEXT,
    verdict     TEXT NOT NULL,
    detail      TEXT NOT NULL,
    runs        INTEGER NOT NULL,
    failures    INTEGER NOT NULL,
    duration_ms INTEGER NOT NULL,
    previous    TEXT, -- the outcome before, of this case and driver, if it was another
    bug_id      INTEGER REFERENCES bugs
, home_id INTEGER);
INSERT INTO outcomes VALUES(1,2,3,1,1798605297,'pass',NULL,'ok','',1,0,9,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(2,1,3,1,1798605297,'wrong','run','driver-bug','argument 0, element 0: expected 21, got 20 (1 of 1 differ)',5,5,16,NULL,1,NULL);
INSERT INTO outcomes VALUES(3,3,3,1,1798605297,'api-error','run','driver-bug','clEnqueueNDRangeKernel returned CL_OUT_OF_RESOURCES',5,5,7,NULL,2,NULL);
INSERT INTO outcomes VALUES(4,5,3,1,1798605297,'build-error','build','driver-bug','build fails: error: internal compiler error',5,5,0,NULL,3,NULL);
INSERT INTO outcomes VALUES(5,6,3,1,1798605298,'wrong','run','invalid-kernel','line 16: out-of-bounds: reads 4 bytes at offset 28 of ''out'', which has 4 (work-item 0)',1,1,19,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(6,4,3,1,1798605298,'crash','run','driver-bug','SIGSEGV in faulty_site_1',5,5,15,NULL,4,NULL);
INSERT INTO outcomes VALUES(7,7,3,1,1798605298,'pass',NULL,'ok','',1,0,16,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(8,8,3,1,1798605298,'crash','run','driver-bug','SIGSEGV in faulty_site_2',5,5,8,NULL,5,NULL);
INSERT INTO outcomes VALUES(9,12,4,1,1798605303,'pass',NULL,'ok','',7,0,12,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(10,13,4,1,1798605303,'wrong','run','driver-bug','argument 0, element 0: expected 21, got 20 (1 of 1 differ)',5,5,6,NULL,1,NULL);
INSERT INTO outcomes VALUES(11,4,4,1,1798605303,'pass',NULL,'ok','',7,0,9,'crash',NULL,NULL);
INSERT INTO outcomes VALUES(12,11,4,1,1798605303,'pass',NULL,'ok','',7,0,11,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(13,8,4,1,1798605303,'pass',NULL,'ok','',7,0,8,'crash',NULL,NULL);
INSERT INTO outcomes VALUES(14,1,4,1,1798605303,'wrong','run','driver-bug','argument 0, element 0: expected 21, got 20 (1 of 1 differ)',5,5,8,NULL,1,NULL);
INSERT INTO outcomes VALUES(15,3,4,1,1798605304,'api-error','run','driver-bug','clEnqueueNDRangeKernel returned CL_OUT_OF_RESOURCES',5,5,8,NULL,3,NULL);
INSERT INTO outcomes VALUES(16,2,4,1,1798605304,'pass',NULL,'ok','',1,0,8,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(17,5,4,1,1798605304,'build-error','build','driver-bug','build fails: error: internal compiler error',5,5,0,NULL,3,NULL);
INSERT INTO outcomes VALUES(18,7,4,1,1798605304,'pass',NULL,'ok','',1,0,13,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(19,6,4,1,1798605304,'wrong','run','invalid-kernel','line 16: out-of-bounds: reads 4 bytes at offset 28 of ''out'', which has 4 (work-item 0)',1,1,22,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(20,12,5,1,1798605305,'pass',NULL,'ok','',7,0,8,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(21,13,5,1,1798605305,'wrong','run','driver-bug','argument 0, element 0: expected 21, got 20 (1 of 1 differ)',5,5,13,NULL,1,NULL);
INSERT INTO outcomes VALUES(22,4,5,1,1798605305,'pass',NULL,'ok','',7,0,12,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(23,11,5,1,1798605305,'crash','run','driver-bug','SIGSEGV in faulty_site_2',5,5,15,'pass',5,NULL);
INSERT INTO outcomes VALUES(24,2,5,1,1798605305,'pass',NULL,'ok','',1,0,16,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(25,1,5,1,1798605305,'wrong','run','driver-bug','argument 0, element 0: expected 21, got 20 (1 of 1 differ)',5,5,4,NULL,1,NULL);
INSERT INTO outcomes VALUES(26,3,5,1,1798605305,'api-error','run','driver-bug','clEnqueueNDRangeKernel returned CL_OUT_OF_RESOURCES',5,5,5,NULL,3,NULL);
INSERT INTO outcomes VALUES(27,6,5,1,1798605306,'wrong','run','invalid-kernel','line 16: out-of-bounds: reads 4 bytes at offset 28 of ''out'', which has 4 (work-item 0)',1,1,11,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(28,7,5,1,1798605306,'pass',NULL,'ok','',1,0,6,NULL,NULL,NULL);
INSERT INTO outcomes VALUES(29,5,5,1,1798605306,'build-error','build','driver-bug','build fails: error: internal compiler error',5,5,0,NULL,3,NULL);
INSERT INTO outcomes VALUES(30,8,5,1,1798605306,'crash','run','driver-bug','SIGSEGV in faulty_site_2',5,5,10,'pass',5,NULL);
INSERT INTO outcomes VALUES(31,14,1,2,1798605307,'wrong','run','driver-bug','argument 0, element 2: expected 0, got 1 (8 of 16 differ)',5,5,50,NULL,6,1);
INSERT INTO outcomes VALUES(32,18,2,2,1798605312,'pass',NULL,'ok','',1,0,36,NULL,NULL,2);
INSERT INTO outcomes VALUES(33,17,2,2,1798605313,'pass',NULL,'ok','',1,0,75,NULL,NULL,3);
INSERT INTO outcomes VALUES(34,19,2,2,1798605313,'pass',NULL,'ok','',1,0,59,NULL,NULL,4);
INSERT INTO outcomes VALUES(35,15,1,2,1798605315,'wrong','run','driver-bug','argument 0, element 0: expected 0, got 1 (1 of 1 differ)',5,5,55,NULL,6,5);
INSERT INTO outcomes VALUES(36,16,1,2,1798605315,'crash','build','driver-bug','assertion `CompCount == 2 || CompCount == 3 || CompCount == 4 || CompCount == 8 || CompCount == 16'' failed in SPIRV::SPIRVTypeVector::validate: killed by SIGABRT',5,5,10,NULL,7,6);
CREATE TABLE latest (
    case_id    INTEGER NOT NULL,
    build_id   INTEGER NOT NULL,
    outcome_id INTEGER NOT NULL UNIQUE REFERENCES outcomes ON DELETE CASCADE,
    PRIMARY KEY (case_id, build_id)
) WITHOUT ROWID;
INSERT INTO latest VALUES(1,3,2);
INSERT INTO latest VALUES(1,4,14);
INSERT INTO latest VALUES(1,5,25);
INSERT INTO latest VALUES(2,3,1);
INSERT INTO latest VALUES(2,4,16);
INSERT INTO latest VALUES(2,5,24);
INSERT INTO latest VALUES(3,3,3);
INSERT INTO latest VALUES(3,4,15);
INSERT INTO latest VALUES(3,5,26);
INSERT INTO latest VALUES(4,3,6);
INSERT INTO latest VALUES(4,4,11);
INSERT INTO latest VALUES(4,5,22);
INSERT INTO latest VALUES(5,3,4);
INSERT INTO latest VALUES(5,4,17);
INSERT INTO latest VALUES(5,5,29);
INSERT INTO latest VALUES(6,3,5);
INSERT INTO latest VALUES(6,4,19);
INSERT INTO latest VALUES(6,5,27);
INSERT INTO latest VALUES(7,3,7);
INSERT INTO latest VALUES(7,4,18);
INSERT INTO latest VALUES(7,5,28);
INSERT INTO latest VALUES(8,3,8);
INSERT INTO latest VALUES(8,4,13);
INSERT INTO latest VALUES(8,5,30);
INSERT INTO latest VALUES(11,4,12);
INSERT INTO latest VALUES(11,5,23);
INSERT INTO latest VALUES(12,4,9);
INSERT INTO latest VALUES(12,5,20);
INSERT INTO latest VALUES(13,4,10);
INSERT INTO latest VALUES(13,5,21);
INSERT INTO latest VALUES(14,1,31);
INSERT INTO latest VALUES(15,1,35);
INSERT INTO latest VALUES(16,1,36);
INSERT INTO latest VALUES(17,2,33);
INSERT INTO latest VALUES(18,2,32);
INSERT INTO latest VALUES(19,2,34);
CREATE TABLE tallies (
    build_id INTEGER NOT NULL REFERENCES builds,
    day      INTEGER NOT NULL, -- its first second, in UTC
    outcome  TEXT NOT NULL,
    verdict  TEXT NOT NULL,
    count    INTEGER NOT NULL,
    PRIMARY KEY (build_id, day, outcome, verdict)
) WITHOUT ROWID;
INSERT INTO tallies VALUES(1,1798588800,'crash','driver-bug',1);
INSERT INTO tallies VALUES(1,1798588800,'wrong','driver-bug',2);
INSERT INTO tallies VALUES(2,1798588800,'pass','ok',3);
INSERT INTO tallies VALUES(3,1798588800,'api-error','driver-bug',1);
INSERT INTO tallies VALUES(3,1798588800,'build-error','driver-bug',1);
INSERT INTO tallies VALUES(3,1798588800,'crash','driver-bug',2);
INSERT INTO tallies VALUES(3,1798588800,'pass','ok',2);
INSERT INTO tallies VALUES(3,1798588800,'wrong','driver-bug',1);
INSERT INTO tallies VALUES(3,1798588800,'wrong','invalid-kernel',1);
INSERT INTO tallies VALUES(4,1798588800,'api-error','driver-bug',1);
INSERT INTO tallies VALUES(4,1798588800,'build-error','driver-bug',1);
INSERT INTO tallies VALUES(4,1798588800,'pass','ok',6);
INSERT INTO tallies VALUES(4,1798588800,'wrong','driver-bug',2);
INSERT INTO tallies VALUES(4,1798588800,'wrong','invalid-kernel',1);
INSERT INTO tallies VALUES(5,1798588800,'api-error','driver-bug',1);
INSERT INTO tallies VALUES(5,1798588800,'build-error','driver-bug',1);
INSERT INTO tallies VALUES(5,1798588800,'crash','driver-bug',2);
INSERT INTO tallies VALUES(5,1798588800,'pass','ok',4);
INSERT INTO tallies VALUES(5,1798588800,'wrong','driver-bug',2);
INSERT INTO tallies VALUES(5,1798588800,'wrong','invalid-kernel',1);
CREATE TABLE reproducers (
    id          INTEGER PRIMARY KEY,
    bug_id      INTEGER NOT NULL REFERENCES bugs,
    build_id    INTEGER NOT NULL REFERENCES builds, -- that the evidence is from
    host_id     INTEGER NOT NULL DEFAULT 1 REFERENCES hosts,
    original_id INTEGER NOT NULL REFERENCES cases,
    reduced_id  INTEGER REFERENCES cases,
    approved_at INTEGER,
    outcome     TEXT NOT NULL,
    phase       TEXT,
    title       TEXT NOT NULL,
    runs        INTEGER NOT NULL,
    failures    INTEGER NOT NULL,
    duration_ms INTEGER NOT NULL,
    evidence    TEXT, -- JSON
    summary     TEXT, -- JSON, of the reduction
    settled     TEXT, -- the original with the agreed results written in, if it lacked some
    partial     TEXT, -- the best case of a reduction that has not ended
    tokens      INTEGER -- of the original, for when that reduction resumes
);
INSERT INTO reproducers VALUES(1,1,3,1,1,13,NULL,'wrong','run','faulty: wrong result from mul24 on int',2,2,16,'{"outcome":"wrong","phase":"run","detail":"argument 0, element 0: expected 21, got 20 (1 of 1 differ)","runs":2,"failures":2,"options":"-cl-std=CL1.2","mismatch":{"kind":"value","argument":0,"type":"int","element":0,"differing":1,"total":1,"expected":"21","actual":"20","window":{"start":0,"expected":["21"],"actual":["20"],"differs":[true]},"launch":0},"signal":null,"api_call":null,"backtrace":[],"build_log":"","log":"","others":[{"driver":"rusticl","version":"22.3.6","outcome":"pass","detail":""},{"driver":"oclgrind","version":"Oclgrind 21.10","outcome":"pass","detail":"with -cl-opt-disable"}],"votes":["oclgrind","rusticl"],"checks":["clang accepts the source","run on Oclgrind with checks for bounds, alignment, uninitialised values, races, barrier divergence, signed overflow, division, conversions, builtin arguments and dead pointers: nothing found","repeated in a fresh process"]}','{"tokens_before":26,"tokens":21,"queries":10,"builds":18,"seconds":0.48599999999999999,"complete":true,"curve":[[0.085000000000000006,26],[0.11899999999999999,21]],"references":["oclgrind","rusticl"],"notes":[],"hidden_by":[],"not_hidden_by":["-cl-opt-disable","-cl-std=CL1.1","-cl-kernel-arg-info"],"twin":{"source":"kernel void k(global int *out)\n{\n    mul24(7, 3);\n}\n","diff":"--- fails.cl\n+++ passes.cl\n@@ -1,4 +1,4 @@\n kernel void k(global int *out)\n {\n-    *out = mul24(7, 3);\n+    mul24(7, 3);\n }\n","workaround":false,"edit":"a change that alters the meaning"},"constructs":["mul24 on int"],"cause":["mul24"]}',NULL,NULL,NULL);
INSERT INTO reproducers VALUES(2,2,3,1,3,10,NULL,'api-error','run','faulty: clEnqueueNDRangeKernel returned CL_OUT_OF_RESOURCES with hadd on int',2,2,7,'{"outcome":"api-error","phase":"run","detail":"clEnqueueNDRangeKernel returned CL_OUT_OF_RESOURCES","runs":2,"failures":2,"options":"-cl-std=CL1.2","mismatch":null,"signal":null,"api_call":"clEnqueueNDRangeKernel","backtrace":[],"build_log":"input.cl:3:5: warning: ignoring return value of function declared with const attribute\n    hadd(7, 1);\n    ^~~~ ~~~~\n","log":"1 warning generated.\n","others":[{"driver":"rusticl","version":"22.3.6","outcome":"pass","detail":""},{"driver":"oclgrind","version":"Oclgrind 21.10","outcome":"pass","detail":"with -cl-opt-disable"}],"votes":["oclgrind","rusticl"],"checks":["clang accepts the source","run on Oclgrind with checks for bounds, alignment, uninitialised values, races, barrier divergence, signed overflow, division, conversions, builtin arguments and dead pointers: nothing found","repeated in a fresh process"]}','{"tokens_before":26,"tokens":14,"queries":14,"builds":20,"seconds":1.069,"complete":true,"curve":[[0.11799999999999999,26],[0.27800000000000002,21],[0.46700000000000003,18],[0.499,14]],"references":["oclgrind","rusticl"],"notes":[],"hidden_by":[],"not_hidden_by":["-cl-opt-disable","-cl-std=CL1.1","-cl-kernel-arg-info"],"twin":{"source":"kernel void k()\n{\n}\n","diff":"--- fails.cl\n+++ passes.cl\n@@ -1,4 +1,3 @@\n kernel void k()\n {\n-    hadd(7, 1);\n }\n","workaround":false,"edit":"a change that alters the meaning"},"constructs":["hadd on int"],"cause":["hadd"]}',NULL,NULL,NULL);
INSERT INTO reproducers VALUES(3,3,3,1,5,9,NULL,'build-error','build','faulty: build fails: error: internal compiler error with popcount on int',2,2,0,'{"outcome":"build-error","phase":"build","detail":"build fails: error: internal compiler error","runs":2,"failures":2,"options":"-cl-std=CL1.2","mismatch":null,"signal":null,"api_call":"clBuildProgram","backtrace":[],"build_log":"error: internal compiler error\n","log":"","others":[{"driver":"rusticl","version":"22.3.6","outcome":"pass","detail":""},{"driver":"oclgrind","version":"Oclgrind 21.10","outcome":"pass","detail":"with -cl-opt-disable"}],"votes":["oclgrind","rusticl"],"checks":["clang accepts the source","repeated in a fresh process"]}','{"tokens_before":24,"tokens":12,"queries":11,"builds":17,"seconds":0.27800000000000002,"complete":true,"curve":[[0.13400000000000001,24],[0.16600000000000001,19],[0.20999999999999999,16],[0.214,12]],"references":["oclgrind","rusticl"],"notes":[],"hidden_by":[],"not_hidden_by":["-cl-opt-disable","-cl-std=CL1.1","-cl-kernel-arg-info"],"twin":{"source":"kernel void k()\n{\n}\n","diff":"--- fails.cl\n+++ passes.cl\n@@ -1,4 +1,3 @@\n kernel void k()\n {\n-    popcount(7);\n }\n","workaround":false,"edit":"a change that alters the meaning"},"constructs":["popcount on int"],"cause":["popcount"]}',NULL,NULL,NULL);
INSERT INTO reproducers VALUES(4,4,3,1,4,12,NULL,'crash','run','faulty: SIGSEGV in faulty_site_1 with add_sat on int',2,2,15,'{"outcome":"crash","phase":"run","detail":"SIGSEGV in faulty_site_1","runs":2,"failures":2,"options":"-cl-std=CL1.2","mismatch":null,"signal":11,"api_call":"clEnqueueNDRangeKernel","backtrace":["?? (libfaulty.so+0x3cee)","faulty_site_1 (libfaulty.so+0x3ed8)","?? (libfaulty.so+0x29b8)","?? (libfaulty.so+0x35d4)"],"build_log":"input.cl:3:5: warning: ignoring return value of function declared with const attribute\n    add_sat(7, 1);\n    ^~~~~~~ ~~~~\n","log":"1 warning generated.\n","others":[{"driver":"rusticl","version":"22.3.6","outcome":"pass","detail":""},{"driver":"oclgrind","version":"Oclgrind 21.10","outcome":"pass","detail":"with -cl-opt-disable"}],"votes":["oclgrind","rusticl"],"checks":["clang accepts the source","run on Oclgrind with checks for bounds, alignment, uninitialised values, races, barrier divergence, signed overflow, division, conversions, builtin arguments and dead pointers: nothing found","repeated in a fresh process"]}','{"tokens_before":26,"tokens":14,"queries":13,"builds":18,"seconds":0.92100000000000004,"complete":true,"curve":[[0.084000000000000005,26],[0.152,21],[0.316,18],[0.34799999999999998,14]],"references":["oclgrind","rusticl"],"notes":[],"hidden_by":[],"not_hidden_by":["-cl-opt-disable","-cl-std=CL1.1","-cl-kernel-arg-info"],"twin":{"source":"kernel void k()\n{\n}\n","diff":"--- fails.cl\n+++ passes.cl\n@@ -1,4 +1,3 @@\n kernel void k()\n {\n-    add_sat(7, 1);\n }\n","workaround":false,"edit":"a change that alters the meaning"},"constructs":["add_sat on int"],"cause":["add_sat"]}',NULL,NULL,NULL);
INSERT INTO reproducers VALUES(5,5,3,1,8,11,NULL,'crash','run','faulty: SIGSEGV in faulty_site_2 with rotate on int',2,2,8,'{"outcome":"crash","phase":"run","detail":"SIGSEGV in faulty_site_2","runs":2,"failures":2,"options":"-cl-std=CL1.2","mismatch":null,"signal":11,"api_call":"clEnqueueNDRangeKernel","backtrace":["?? (libfaulty.so+0x3cee)","faulty_site_2 (libfaulty.so+0x3f08)","?? (libfaulty.so+0x29b8)","?? (libfaulty.so+0x35d4)"],"build_log":"input.cl:3:5: warning: ignoring return value of function declared with const attribute\n    rotate(7, 1);\n    ^~~~~~ ~~~~\n","log":"1 warning generated.\n","others":[{"driver":"rusticl","version":"22.3.6","outcome":"pass","detail":""},{"driver":"oclgrind","version":"Oclgrind 21.10","outcome":"pass","detail":"with -cl-opt-disable"}],"votes":["oclgrind","rusticl"],"checks":["clang accepts the source","run on Oclgrind with checks for bounds, alignment, uninitialised values, races, barrier divergence, signed overflow, division, conversions, builtin arguments and dead pointers: nothing found","repeated in a fresh process"]}','{"tokens_before":26,"tokens":14,"queries":13,"builds":18,"seconds":1.01,"complete":true,"curve":[[0.091999999999999998,26],[0.16700000000000001,21],[0.36199999999999999,18],[0.39900000000000002,14]],"references":["oclgrind","rusticl"],"notes":[],"hidden_by":[],"not_hidden_by":["-cl-opt-disable","-cl-std=CL1.1","-cl-kernel-arg-info"],"twin":{"source":"kernel void k()\n{\n}\n","diff":"--- fails.cl\n+++ passes.cl\n@@ -1,4 +1,3 @@\n kernel void k()\n {\n-    rotate(7, 1);\n }\n","workaround":false,"edit":"a change that alters the meaning"},"constructs":["rotate on int"],"cause":["rotate"]}',NULL,NULL,NULL);
INSERT INTO reproducers VALUES(6,6,1,2,14,15,NULL,'wrong','run','rusticl: wrong result from sign extension on int',2,2,50,'{"outcome":"wrong","phase":"run","detail":"argument 0, element 0: expected 0, got 1 (1 of 1 differ)","runs":2,"failures":2,"options":"-cl-std=CL1.2","mismatch":{"kind":"value","argument":0,"type":"ulong","element":0,"differing":1,"total":1,"expected":"0","actual":"1","window":{"start":0,"expected":["0"],"actual":["1"],"differs":[true]},"launch":0},"signal":null,"api_call":null,"backtrace":[],"build_log":"","log":"","others":[{"driver":"faulty","version":"3.0","outcome":"pass","detail":""},{"driver":"oclgrind","version":"Oclgrind 21.10","outcome":"pass","detail":"with -cl-opt-disable"}],"votes":["oclgrind","faulty"],"checks":["clang accepts the source","run on Oclgrind with checks for bounds, alignment, uninitialised values, races, barrier divergence, signed overflow, division, conversions, builtin arguments and dead pointers: nothing found","repeated in a fresh process"]}','{"tokens_before":56,"tokens":21,"queries":46,"builds":53,"seconds":3.448,"complete":true,"curve":[[0.105,56],[0.22800000000000001,47],[0.33300000000000002,44],[0.40899999999999997,39],[0.52500000000000002,39],[0.82199999999999995,37],[1.157,27],[1.222,25],[1.296,25],[1.3879999999999999,25],[1.4530000000000001,25],[1.51,25],[1.5940000000000001,21],[1.7350000000000001,21]],"references":["oclgrind","faulty"],"notes":[],"hidden_by":[],"not_hidden_by":["-cl-opt-disable","-cl-std=CL1.1","-cl-kernel-arg-info","GALLIVM_PERF=nopt","LP_NATIVE_VECTOR_WIDTH=128"],"twin":{"source":"__kernel void entry(__global ulong *out, int value)\n{\n    *out = 1L <= 0;\n}\n","diff":"--- fails.cl\n+++ passes.cl\n@@ -1,4 +1,4 @@\n __kernel void entry(__global ulong *out, int value)\n {\n-    *out = 1L <= value;\n+    *out = 1L <= 0;\n }\n","workaround":false,"edit":"a change that alters the meaning"},"constructs":["sign extension on int","<= on long"],"cause":["a sign extension"]}',NULL,NULL,NULL);
INSERT INTO reproducers VALUES(7,7,1,2,16,NULL,NULL,'crash','build','rusticl: assertion `CompCount == 2 || CompCount == 3 || CompCount == 4 || CompCount == 8 || CompCount == 16'' failed in SPIRV::SPIRVTypeVector::validate',5,5,10,'{"outcome":"crash","phase":"build","detail":"assertion `CompCount == 2 || CompCount == 3 || CompCount == 4 || CompCount == 8 || CompCount == 16'' failed in SPIRV::SPIRVTypeVector::validate: killed by SIGABRT","runs":5,"failures":5,"options":"-cl-std=CL1.2","mismatch":null,"signal":6,"api_call":"clBuildProgram","backtrace":["?? (libc.so.6+0x8aeec)","gsignal (libc.so.6+0x3bfb1)","abort (libc.so.6+0x26471)","?? (libc.so.6+0x26394)","__assert_fail (libc.so.6+0x34ec1)","?? (libLLVMSPIRVLib.so.15+0x269da4)","?? (libLLVMSPIRVLib.so.15+0x1d84a5)","?? (libLLVMSPIRVLib.so.15+0x1d6675)","?? (libLLVMSPIRVLib.so.15+0x1d3a89)","?? (libLLVMSPIRVLib.so.15+0x1d609d)","?? (libLLVMSPIRVLib.so.15+0x1dad3f)","?? (libLLVMSPIRVLib.so.15+0x1d451e)","?? (libLLVMSPIRVLib.so.15+0x1d609d)","?? (libLLVMSPIRVLib.so.15+0x1dc602)","?? (libLLVMSPIRVLib.so.15+0x1dfcf6)","?? (libLLVMSPIRVLib.so.15+0x1e00a0)","?? (libLLVMSPIRVLib.so.15+0x1e022d)","llvm::PassManager<llvm::Module, llvm::AnalysisManager<llvm::Module>>::run(llvm::Module&, llvm::AnalysisManager<llvm::Module>&) (libLLVM-15.so.1+0x10cdad8)","?? (libLLVMSPIRVLib.so.15+0x1c1c08)","?? (libRusticlOpenCL.so.1+0x4a7027)","clc_c_to_spirv (libRusticlOpenCL.so.1+0x4abb3b)","clc_compile_c_to_spirv (libRusticlOpenCL.so.1+0x4a2788)","mesa_rust::compiler::clc::spirv::SPIRVBin::from_clc::h797087a819d3e814 (libRusticlOpenCL.so.1+0x31281e)","?? (libRusticlOpenCL.so.1+0x2b2ddf)","?? (libRusticlOpenCL.so.1+0x237a66)","?? (libRusticlOpenCL.so.1+0x22c578)"],"build_log":"","log":"clbugd-worker: ./lib/SPIRV/libSPIRV/SPIRVType.h:333: virtual void SPIRV::SPIRVTypeVector::validate() const: Assertion `CompCount == 2 || CompCount == 3 || CompCount == 4 || CompCount == 8 || CompCount == 16'' failed.\n","others":[{"driver":"faulty","version":"3.0","outcome":"pass","detail":""},{"driver":"oclgrind","version":"Oclgrind 21.10","outcome":"pass","detail":"with -cl-opt-disable"}],"votes":["oclgrind","faulty"],"checks":["clang accepts the source","run on Oclgrind with checks for bounds, alignment, uninitialised values, races, barrier divergence, signed overflow, division, conversions, builtin arguments and dead pointers: nothing found","repeated in a fresh process"]}',NULL,NULL,NULL,NULL);
CREATE TABLE bugs (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    driver        TEXT NOT NULL,
    status        TEXT NOT NULL
        CHECK (status IN ('new', 'open', 'fixed', 'regressed', 'duplicate', 'ignored')),
    duplicate_of  INTEGER REFERENCES bugs, -- never itself a duplicate
    absorbed      INTEGER NOT NULL DEFAULT 0, -- became a duplicate by itself, before it was opened
    host_id       INTEGER NOT NULL DEFAULT 1 REFERENCES hosts,
    first_seen    INTEGER NOT NULL,
    last_seen     INTEGER NOT NULL,
    last_good     INTEGER REFERENCES builds,
    first_bad     INTEGER NOT NULL REFERENCES builds,
    fixed_in      INTEGER REFERENCES builds,
    tested_on     INTEGER REFERENCES builds, -- a retest is due when the driver has another
    retest_asked  INTEGER NOT NULL DEFAULT 0,
    retested      TEXT, -- what the last retest found: passes, fails, unsettled
    attempts      INTEGER NOT NULL DEFAULT 0, -- reductions in a row that ended in an error
    stalled       INTEGER NOT NULL DEFAULT 0, -- new, and not reduced until it fails again
    note          TEXT, -- what the last retest or reduction had to say
    -- The rest follows from the reproducers and hits, and is here so that a list needs no join.
    reproducer_id  INTEGER REFERENCES reproducers,
    outcome        TEXT NOT NULL,
    phase          TEXT,
    title          TEXT NOT NULL,
    hits           INTEGER NOT NULL DEFAULT 0,
    needs_approval INTEGER NOT NULL DEFAULT 0
, home_id INTEGER);
INSERT INTO bugs VALUES(1,'faulty','open',NULL,0,1,1798605297,1798605305,NULL,3,NULL,5,0,'fails',0,0,'the reduced case: wrong, driver-bug: argument 0, element 0: expected 21, got 20 (1 of 1 differ)',1,'wrong','run','faulty: wrong result from mul24 on int',1,1,NULL);
INSERT INTO bugs VALUES(2,'faulty','duplicate',3,0,1,1798605297,1798605299,NULL,3,NULL,3,0,NULL,0,0,NULL,2,'api-error','run','faulty: clEnqueueNDRangeKernel returned CL_OUT_OF_RESOURCES with hadd on int',1,0,NULL);
INSERT INTO bugs VALUES(3,'faulty','ignored',NULL,0,1,1798605297,1798605306,NULL,3,NULL,5,0,NULL,0,0,NULL,2,'api-error','run','faulty: clEnqueueNDRangeKernel returned CL_OUT_OF_RESOURCES with hadd on int',2,0,NULL);
INSERT INTO bugs VALUES(4,'faulty','fixed',NULL,0,1,1798605298,1798605301,NULL,3,4,5,0,'passes',0,0,NULL,4,'crash','run','faulty: SIGSEGV in faulty_site_1 with add_sat on int',1,0,NULL);
INSERT INTO bugs VALUES(5,'faulty','regressed',NULL,0,1,1798605298,1798605306,4,5,NULL,5,0,'fails',0,0,'the reduced case: crash, driver-bug: SIGSEGV in faulty_site_2',5,'crash','run','faulty: SIGSEGV in faulty_site_2 with rotate on int',1,0,NULL);
INSERT INTO bugs VALUES(6,'rusticl','open',NULL,0,2,1798605307,1798605315,NULL,1,NULL,NULL,0,NULL,0,0,NULL,6,'wrong','run','rusticl: wrong result from sign extension on int',1,0,1);
INSERT INTO bugs VALUES(7,'rusticl','new',NULL,0,2,1798605315,1798605315,NULL,1,NULL,NULL,0,NULL,0,0,NULL,7,'crash','build','rusticl: assertion `CompCount == 2 || CompCount == 3 || CompCount == 4 || CompCount == 8 || CompCount == 16'' failed in SPIRV::SPIRVTypeVector::validate',1,0,2);
CREATE TABLE keys (
    driver TEXT NOT NULL,
    key    TEXT NOT NULL,
    bug_id INTEGER NOT NULL REFERENCES bugs,
    UNIQUE (driver, key)
);
INSERT INTO keys VALUES('faulty','case:7cd668aeabf6cb2aa8185da5fecac458:wrong',1);
INSERT INTO keys VALUES('faulty','case:de9001a392d6ce65f005484839b494c8:api-error',2);
INSERT INTO keys VALUES('faulty','error: internal compiler error',3);
INSERT INTO keys VALUES('faulty','case:60a21340d15b98ce55a5a68c849e0b3f:build-error',3);
INSERT INTO keys VALUES('faulty','killed by SIGSEGV < libfaulty+0x3cee < faulty_site_1 < libfaulty+0x29b8',4);
INSERT INTO keys VALUES('faulty','case:b3edb407b175dba43c620c4b4cb7ee68:crash',4);
INSERT INTO keys VALUES('faulty','killed by SIGSEGV < libfaulty+0x3cee < faulty_site_2 < libfaulty+0x29b8',5);
INSERT INTO keys VALUES('faulty','case:6075edbf9a07fcfb6b7f9f360294cf47:crash',5);
INSERT INTO keys VALUES('faulty','api-error in kernel 2cae7a5a1b54af1b9288eb4d3d3eb057',2);
INSERT INTO keys VALUES('faulty','api-error from hadd',2);
INSERT INTO keys VALUES('faulty','crash in libfaulty from rotate',5);
INSERT INTO keys VALUES('faulty','crash in libfaulty from add_sat',4);
INSERT INTO keys VALUES('faulty','wrong in kernel b3a2d42b618c94676b3a2e989f1aeb25',1);
INSERT INTO keys VALUES('faulty','wrong code from mul24',1);
INSERT INTO keys VALUES('rusticl','case:991823a09d17ee518007a538dd3ec96e:wrong',6);
INSERT INTO keys VALUES('rusticl','wrong in kernel 438347f9cd00767c37cddca96fc0318e',6);
INSERT INTO keys VALUES('rusticl','wrong code from a sign extension',6);
INSERT INTO keys VALUES('rusticl','assertion `CompCount == 2 || CompCount == 3 || CompCount == 4 || CompCount == 8 || CompCount == 16'' failed in SPIRV::SPIRVTypeVector::validate < libLLVMSPIRVLib+0x269da4 < libLLVMSPIRVLib+0x1d84a5',7);
INSERT INTO keys VALUES('rusticl','case:3dfdaaa73e6b43b2e631e0b99ef89f55:crash',7);
CREATE TABLE hits (
    bug_id  INTEGER NOT NULL REFERENCES bugs,
    case_id INTEGER NOT NULL REFERENCES cases,
    host_id INTEGER NOT NULL DEFAULT 1 REFERENCES hosts,
    at      INTEGER NOT NULL,
    PRIMARY KEY (bug_id, case_id, host_id)
) WITHOUT ROWID;
INSERT INTO hits VALUES(1,1,1,1798605297);
INSERT INTO hits VALUES(2,3,1,1798605297);
INSERT INTO hits VALUES(3,5,1,1798605297);
INSERT INTO hits VALUES(4,4,1,1798605298);
INSERT INTO hits VALUES(5,8,1,1798605298);
INSERT INTO hits VALUES(6,14,2,1798605307);
INSERT INTO hits VALUES(7,16,2,1798605315);
CREATE TABLE bad_builds (
    bug_id   INTEGER NOT NULL REFERENCES bugs,
    build_id INTEGER NOT NULL REFERENCES builds,
    PRIMARY KEY (bug_id, build_id)
) WITHOUT ROWID;
INSERT INTO bad_builds VALUES(1,3);
INSERT INTO bad_builds VALUES(1,4);
INSERT INTO bad_builds VALUES(1,5);
INSERT INTO bad_builds VALUES(2,3);
INSERT INTO bad_builds VALUES(3,3);
INSERT INTO bad_builds VALUES(3,4);
INSERT INTO bad_builds VALUES(3,5);
INSERT INTO bad_builds VALUES(4,3);
INSERT INTO bad_builds VALUES(5,3);
INSERT INTO bad_builds VALUES(5,5);
INSERT INTO bad_builds VALUES(6,1);
INSERT INTO bad_builds VALUES(7,1);
CREATE TABLE events (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    bug_id   INTEGER NOT NULL REFERENCES bugs,
    kind     TEXT NOT NULL, -- found, opened, fixed, regressed, duplicate, ignored, reopened, approved
    at       INTEGER NOT NULL,
    build_id INTEGER REFERENCES builds,
    host_id  INTEGER NOT NULL DEFAULT 1 REFERENCES hosts,
    detail   TEXT
, home_id INTEGER, hearsay INTEGER NOT NULL DEFAULT 0, derived INTEGER NOT NULL DEFAULT 0);
INSERT INTO events VALUES(1,1,'found',1798605297,3,1,NULL,NULL,0,0);
INSERT INTO events VALUES(2,2,'found',1798605297,3,1,NULL,NULL,0,0);
INSERT INTO events VALUES(3,3,'found',1798605297,3,1,NULL,NULL,0,0);
INSERT INTO events VALUES(4,4,'found',1798605298,3,1,NULL,NULL,0,0);
INSERT INTO events VALUES(5,5,'found',1798605298,3,1,NULL,NULL,0,0);
INSERT INTO events VALUES(6,3,'opened',1798605298,3,1,NULL,NULL,0,0);
INSERT INTO events VALUES(7,2,'opened',1798605299,3,1,NULL,NULL,0,0);
INSERT INTO events VALUES(8,5,'opened',1798605300,3,1,NULL,NULL,0,0);
INSERT INTO events VALUES(9,4,'opened',1798605301,3,1,NULL,NULL,0,0);
INSERT INTO events VALUES(10,1,'opened',1798605302,3,1,NULL,NULL,0,0);
INSERT INTO events VALUES(11,3,'ignored',1798605302,NULL,1,'known to the vendor',NULL,0,0);
INSERT INTO events VALUES(12,2,'duplicate',1798605302,NULL,1,'of bug 3: by bugctl dup',NULL,0,0);
INSERT INTO events VALUES(13,4,'fixed',1798605303,4,1,NULL,NULL,0,0);
INSERT INTO events VALUES(14,5,'fixed',1798605303,4,1,NULL,NULL,0,0);
INSERT INTO events VALUES(15,5,'regressed',1798605305,5,1,NULL,NULL,0,0);
INSERT INTO events VALUES(16,6,'found',1798605307,1,2,NULL,1,1,0);
INSERT INTO events VALUES(17,6,'opened',1798605311,1,2,NULL,2,0,0);
INSERT INTO events VALUES(18,7,'found',1798605315,1,2,NULL,3,1,0);
CREATE TABLE activity (
    id          INTEGER PRIMARY KEY CHECK (id = 1),
    at          INTEGER NOT NULL,
    description TEXT NOT NULL -- JSON
);
INSERT INTO activity VALUES(1,1798605306,'{"done":6,"total":11,"state":"sweeping","line":"sweeping case 7 of 11: passes","pid":20259}');
CREATE TABLE trackers (
    name           TEXT PRIMARY KEY,
    configured     INTEGER NOT NULL, -- if not, its messages wait for it to come back
    place          TEXT NOT NULL, -- a hash of where it points
    drivers        TEXT NOT NULL, -- a JSON array; empty for all
    daily_cap      INTEGER NOT NULL,
    skips_approval INTEGER NOT NULL,
    paused_until   INTEGER NOT NULL DEFAULT 0 -- at the service's own request
);
INSERT INTO trackers VALUES('webhook',1,'816f92787a345e87ab214ecbe3048cd1','[]',500,0,0);
CREATE TABLE outbox (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uid        TEXT NOT NULL DEFAULT (lower(hex(randomblob(16)))),
    event_id   INTEGER NOT NULL REFERENCES events,
    bug_id     INTEGER NOT NULL REFERENCES bugs,
    tracker    TEXT NOT NULL REFERENCES trackers,
    state      TEXT NOT NULL DEFAULT 'pending'
        CHECK (state IN ('pending', 'sent', 'refused', 'dropped')),
    attempts   INTEGER NOT NULL DEFAULT 0,
    due_at     INTEGER NOT NULL DEFAULT 0,
    settled_at INTEGER,
    detail     TEXT, -- why it is not sent
    place      TEXT, -- the tracker's when it was sent; an issue's number holds only there
    issue      INTEGER,
    url        TEXT,
    UNIQUE (bug_id, tracker, event_id)
);
INSERT INTO outbox VALUES(1,'9849d0b5a3a04d68857c74dddc4fe64b',6,3,'webhook','sent',1,0,1798605302,NULL,'816f92787a345e87ab214ecbe3048cd1',NULL,NULL);
INSERT INTO outbox VALUES(2,'dc3f0be55fa3c779c06dcaa058126f38',7,2,'webhook','sent',1,0,1798605302,NULL,'816f92787a345e87ab214ecbe3048cd1',NULL,NULL);
INSERT INTO outbox VALUES(3,'037125f0f0ae2678ee50ef327c9f705b',8,5,'webhook','sent',1,0,1798605302,NULL,'816f92787a345e87ab214ecbe3048cd1',NULL,NULL);
INSERT INTO outbox VALUES(4,'2498bfd45312f4eabed654389917c07a',9,4,'webhook','sent',1,0,1798605302,NULL,'816f92787a345e87ab214ecbe3048cd1',NULL,NULL);
INSERT INTO outbox VALUES(5,'f7221d35f12c11b36fe41cb1f1bace09',10,1,'webhook','pending',0,0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO outbox VALUES(6,'442313798a92965e9f5a4cff7027a602',13,4,'webhook','sent',1,0,1798605304,NULL,'816f92787a345e87ab214ecbe3048cd1',NULL,NULL);
INSERT INTO outbox VALUES(7,'41f6bbf70d83f2057a9aa8b55c9f2090',14,5,'webhook','sent',1,0,1798605304,NULL,'816f92787a345e87ab214ecbe3048cd1',NULL,NULL);
INSERT INTO outbox VALUES(8,'5a0fe7f1664496742601e98ddae06882',15,5,'webhook','sent',1,0,1798605306,NULL,'816f92787a345e87ab214ecbe3048cd1',NULL,NULL);
INSERT INTO outbox VALUES(9,'4a404fc74d4b8a0ef80f7c34c8df4e83',17,6,'webhook','pending',0,0,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE exceptions (
    build_id   INTEGER NOT NULL,
    case_id    INTEGER NOT NULL,
    outcome_id INTEGER NOT NULL UNIQUE REFERENCES outcomes ON DELETE CASCADE,
    outcome    TEXT NOT NULL,
    verdict    TEXT NOT NULL,
    PRIMARY KEY (build_id, case_id)
) WITHOUT ROWID;
INSERT INTO exceptions VALUES(1,14,31,'wrong','driver-bug');
INSERT INTO exceptions VALUES(1,15,35,'wrong','driver-bug');
INSERT INTO exceptions VALUES(1,16,36,'crash','driver-bug');
INSERT INTO exceptions VALUES(3,1,2,'wrong','driver-bug');
INSERT INTO exceptions VALUES(3,3,3,'api-error','driver-bug');
INSERT INTO exceptions VALUES(3,4,6,'crash','driver-bug');
INSERT INTO exceptions VALUES(3,5,4,'build-error','driver-bug');
INSERT INTO exceptions VALUES(3,6,5,'wrong','invalid-kernel');
INSERT INTO exceptions VALUES(3,8,8,'crash','driver-bug');
INSERT INTO exceptions VALUES(4,1,14,'wrong','driver-bug');
INSERT INTO exceptions VALUES(4,3,15,'api-error','driver-bug');
INSERT INTO exceptions VALUES(4,5,17,'build-error','driver-bug');
INSERT INTO exceptions VALUES(4,6,19,'wrong','invalid-kernel');
INSERT INTO exceptions VALUES(4,13,10,'wrong','driver-bug');
INSERT INTO exceptions VALUES(5,1,25,'wrong','driver-bug');
INSERT INTO exceptions VALUES(5,3,26,'api-error','driver-bug');
INSERT INTO exceptions VALUES(5,5,29,'build-error','driver-bug');
INSERT INTO exceptions VALUES(5,6,27,'wrong','invalid-kernel');
INSERT INTO exceptions VALUES(5,8,30,'crash','driver-bug');
INSERT INTO exceptions VALUES(5,11,23,'crash','driver-bug');
INSERT INTO exceptions VALUES(5,13,21,'wrong','driver-bug');
CREATE TABLE partings (
    bug_id   INTEGER NOT NULL REFERENCES bugs,
    other_id INTEGER NOT NULL REFERENCES bugs,
    turns    INTEGER NOT NULL,
    PRIMARY KEY (bug_id, other_id)
) WITHOUT ROWID;
CREATE TABLE shares (
    build_id INTEGER NOT NULL REFERENCES builds,
    day      INTEGER NOT NULL,
    outcome  TEXT NOT NULL,
    verdict  TEXT NOT NULL,
    host_id  INTEGER NOT NULL REFERENCES hosts,
    count    INTEGER NOT NULL,
    PRIMARY KEY (build_id, day, outcome, verdict, host_id)
) WITHOUT ROWID;
INSERT INTO shares VALUES(1,1798588800,'crash','driver-bug',2,1);
INSERT INTO shares VALUES(1,1798588800,'wrong','driver-bug',2,2);
INSERT INTO shares VALUES(2,1798588800,'pass','ok',2,3);
CREATE TABLE named_exceptions (
    origin   TEXT NOT NULL,
    name     TEXT NOT NULL,
    case_id  INTEGER NOT NULL,
    build_id INTEGER NOT NULL,
    outcome  TEXT NOT NULL,
    verdict  TEXT NOT NULL,
    PRIMARY KEY (origin, name, case_id, build_id)
) WITHOUT ROWID;
INSERT INTO named_exceptions VALUES('added','private',1,3,'wrong','driver-bug');
INSERT INTO named_exceptions VALUES('added','private',1,4,'wrong','driver-bug');
INSERT INTO named_exceptions VALUES('added','private',1,5,'wrong','driver-bug');
INSERT INTO named_exceptions VALUES('given','duplicate',3,3,'api-error','driver-bug');
INSERT INTO named_exceptions VALUES('given','duplicate',3,4,'api-error','driver-bug');
INSERT INTO named_exceptions VALUES('given','duplicate',3,5,'api-error','driver-bug');
INSERT INTO named_exceptions VALUES('given','fixed',4,3,'crash','driver-bug');
INSERT INTO named_exceptions VALUES('given','ignored',5,3,'build-error','driver-bug');
INSERT INTO named_exceptions VALUES('given','ignored',5,4,'build-error','driver-bug');
INSERT INTO named_exceptions VALUES('given','ignored',5,5,'build-error','driver-bug');
INSERT INTO named_exceptions VALUES('given','invalid',6,3,'wrong','invalid-kernel');
INSERT INTO named_exceptions VALUES('given','invalid',6,4,'wrong','invalid-kernel');
INSERT INTO named_exceptions VALUES('given','invalid',6,5,'wrong','invalid-kernel');
INSERT INTO named_exceptions VALUES('given','mesa-as_uint2-const',16,1,'crash','driver-bug');
INSERT INTO named_exceptions VALUES('given','mesa-sext-of-trunc',14,1,'wrong','driver-bug');
INSERT INTO named_exceptions VALUES('given','regressed',8,3,'crash','driver-bug');
INSERT INTO named_exceptions VALUES('given','regressed',8,5,'crash','driver-bug');
INSERT INTO named_exceptions VALUES('reduced','mesa-sext-of-trunc',15,1,'wrong','driver-bug');
INSERT INTO named_exceptions VALUES('reduced','private',13,4,'wrong','driver-bug');
INSERT INTO named_exceptions VALUES('reduced','private',13,5,'wrong','driver-bug');
INSERT INTO named_exceptions VALUES('reduced','regressed',11,5,'crash','driver-bug');
CREATE TABLE coverage (
    build_id INTEGER NOT NULL,
    block    INTEGER NOT NULL, -- a case's id / 64
    bits     INTEGER NOT NULL, -- 1 << id % 64 for each
    PRIMARY KEY (build_id, block)
) WITHOUT ROWID;
INSERT INTO coverage VALUES(1,0,114688);
INSERT INTO coverage VALUES(2,0,917504);
INSERT INTO coverage VALUES(3,0,510);
INSERT INTO coverage VALUES(4,0,14846);
INSERT INTO coverage VALUES(5,0,14846);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('cases',19);
INSERT INTO sqlite_sequence VALUES('outbox',9);
INSERT INTO sqlite_sequence VALUES('outcomes',36);
INSERT INTO sqlite_sequence VALUES('bugs',7);
INSERT INTO sqlite_sequence VALUES('events',18);
INSERT INTO sqlite_sequence VALUES('sweeps',3);
CREATE INDEX cases_added ON cases (added_at) WHERE added_at IS NOT NULL;
CREATE INDEX cases_suspect ON cases (id) WHERE suspect;
CREATE INDEX cases_variant ON cases (id) WHERE origin = 'variant';
CREATE INDEX outcomes_at ON outcomes (at);
CREATE INDEX outcomes_case ON outcomes (case_id);
CREATE INDEX outcomes_changed ON outcomes (at) WHERE previous IS NOT NULL;
CREATE INDEX reproducers_bug ON reproducers (bug_id);
CREATE INDEX bugs_status ON bugs (status, driver);
CREATE INDEX bugs_asked ON bugs (id) WHERE retest_asked;
CREATE INDEX bugs_duplicates ON bugs (duplicate_of) WHERE duplicate_of IS NOT NULL;
CREATE VIEW members (bug_id, member_id) AS
    SELECT id, id FROM bugs
    UNION ALL
    SELECT duplicate_of, id FROM bugs WHERE duplicate_of IS NOT NULL;
CREATE INDEX keys_bug ON keys (bug_id);
CREATE INDEX hits_case ON hits (case_id);
CREATE INDEX events_bug ON events (bug_id);
CREATE INDEX outbox_pending ON outbox (id) WHERE state = 'pending';
CREATE INDEX outbox_sent ON outbox (tracker, settled_at) WHERE state = 'sent';
CREATE VIEW audience (bug_id, tracker) AS
    SELECT b.id, t.name FROM bugs b, trackers t
    WHERE t.configured
        AND (t.drivers = '[]' OR b.driver IN (SELECT value FROM json_each(t.drivers)));
CREATE INDEX cases_origin ON cases (origin, name);
CREATE INDEX events_at ON events (at);
CREATE INDEX outcomes_home ON outcomes (host_id, coalesce(home_id, id));
CREATE INDEX bugs_home ON bugs (host_id, coalesce(home_id, id));
CREATE VIEW marks (host_id, mark) AS
    SELECT id, iif(id <> 1, merged_mark,
        (SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'outcomes'))
    FROM hosts;
CREATE VIEW history AS
    SELECT m.bug_id, member_id, id, coalesce(home_id, id) AS home_id, host_id, kind, at, build_id,
        detail
    FROM members m JOIN events e ON e.bug_id = m.member_id WHERE NOT derived;
CREATE VIEW host_tallies (build_id, day, outcome, verdict, host_id, count) AS
    SELECT * FROM shares
    UNION ALL
    SELECT build_id, day, outcome, verdict, 1, t.count - ifnull(sum(s.count), 0)
    FROM tallies t LEFT JOIN shares s USING (build_id, day, outcome, verdict)
    GROUP BY 1, 2, 3, 4;
CREATE TRIGGER outcome_counted AFTER INSERT ON outcomes
BEGIN
    INSERT INTO tallies VALUES (new.build_id, new.at / 86400 * 86400, new.outcome, new.verdict, 1)
        ON CONFLICT DO UPDATE SET count = count + 1;
    INSERT INTO shares
        SELECT new.build_id, new.at / 86400 * 86400, new.outcome, new.verdict, new.host_id, 1
        WHERE new.host_id <> 1
        ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER outcome_is_latest AFTER INSERT ON outcomes
WHEN new.home_id IS NULL OR NOT EXISTS (
    SELECT 1 FROM latest l JOIN outcomes o ON o.id = l.outcome_id
    WHERE l.case_id = new.case_id AND l.build_id = new.build_id AND o.at > new.at)
BEGIN
    INSERT INTO latest VALUES (new.case_id, new.build_id, new.id)
        ON CONFLICT (case_id, build_id) DO UPDATE SET outcome_id = new.id;
    DELETE FROM exceptions WHERE build_id = new.build_id AND case_id = new.case_id;
    INSERT INTO exceptions SELECT new.build_id, new.case_id, new.id, new.outcome, new.verdict
        WHERE new.outcome <> 'pass' OR new.verdict <> 'ok';
END;
CREATE INDEX outcomes_kind ON outcomes (build_id, outcome, verdict, at);
CREATE INDEX exceptions_verdict ON exceptions (verdict, build_id) WHERE verdict <> 'ok';
CREATE TRIGGER exception_named AFTER INSERT ON exceptions
BEGIN
    INSERT INTO named_exceptions
        SELECT origin, name, id, new.build_id, new.outcome, new.verdict
        FROM cases WHERE id = new.case_id;
END;
CREATE TRIGGER exception_unnamed AFTER DELETE ON exceptions
BEGIN
    DELETE FROM named_exceptions WHERE build_id = old.build_id
        AND (origin, name, case_id) = (SELECT origin, name, id FROM cases WHERE id = old.case_id);
END;
CREATE TRIGGER case_renamed AFTER UPDATE OF origin, name ON cases
BEGIN
    UPDATE named_exceptions SET origin = new.origin, name = new.name
        WHERE (origin, name, case_id) = (old.origin, old.name, old.id);
END;
CREATE TRIGGER case_covered AFTER INSERT ON latest
BEGIN
    INSERT INTO coverage VALUES (new.build_id, new.case_id / 64, 1 << new.case_id % 64)
        ON CONFLICT DO UPDATE SET bits = bits | excluded.bits;
END;
CREATE TRIGGER case_uncovered AFTER DELETE ON latest
BEGIN
    UPDATE coverage SET bits = bits & ~(1 << old.case_id % 64)
        WHERE build_id = old.build_id AND block = old.case_id / 64;
    DELETE FROM coverage WHERE build_id = old.build_id AND block = old.case_id / 64 AND bits = 0;
END;
CREATE VIEW messages AS
    SELECT o.*, e.kind, e.at, e.build_id, t.paused_until, CASE
        WHEN o.state <> 'pending' THEN NULL
        WHEN NOT t.configured THEN 'the tracker is no longer configured'
        WHEN b.status = 'ignored' THEN 'the bug is ignored'
        WHEN b.status = 'duplicate' THEN 'the bug is a duplicate'
        WHEN t.drivers <> '[]'
            AND NOT EXISTS (SELECT 1 FROM audience a WHERE a.bug_id = b.id AND a.tracker = t.name)
            THEN 'the tracker no longer takes this driver'
        WHEN b.needs_approval AND NOT t.skips_approval
            THEN 'the case needs approval: bugctl approve ' || b.id
        WHEN EXISTS (SELECT 1 FROM outbox p WHERE p.bug_id = b.id AND p.tracker = t.name
                         AND p.event_id < o.event_id AND p.state = 'pending')
            THEN 'an earlier message about the bug goes first'
        WHEN e.kind <> 'fixed' AND t.name IN (
                SELECT name FROM trackers c WHERE daily_cap <= (
                    SELECT count(*) FROM outbox s JOIN events k ON k.id = s.event_id
                    WHERE s.tracker = c.name AND s.state = 'sent' AND k.kind <> 'fixed'
                        AND s.settled_at > unixepoch() - 86400))
            THEN 'the daily cap of ' || t.daily_cap || ' is reached'
        END AS hold
    FROM outbox o
    JOIN events e ON e.id = o.event_id
    JOIN bugs b ON b.id = o.bug_id
    JOIN trackers t ON t.name = o.tracker;
COMMIT;
PRAGMA application_id = 1668047463; PRAGMA user_version = 5;
PRAGMA journal_mode = WAL;
